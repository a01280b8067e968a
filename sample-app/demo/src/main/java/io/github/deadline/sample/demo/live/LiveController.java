package io.github.deadline.sample.demo.live;

import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class LiveController {

    private final Traffic traffic;

    LiveController(Traffic traffic) {
        this.traffic = traffic;
    }

    @GetMapping("/view")
    Traffic.View view() {
        return traffic.view();
    }

    @PutMapping("/controls")
    void steer(@RequestBody Controls controls) {
        traffic.steer(controls);
    }

    @ExceptionHandler
    ProblemDetail badControls(HttpMessageNotReadableException failure) {
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.BAD_REQUEST, failure.getMostSpecificCause().getMessage());
    }
}
