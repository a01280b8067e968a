package io.github.deadline.sample.demo.live;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.concurrent.CompletionException;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class LiveController {

    private final Traffic traffic;
    private final ObjectMapper json;

    LiveController(Traffic traffic, ObjectMapper json) {
        this.traffic = traffic;
        this.json = json;
    }

    @GetMapping("/view")
    Traffic.View view() {
        return traffic.view();
    }

    /** Only what is named changes, so that one tab does not undo what another has set. */
    @PatchMapping("/controls")
    void steer(@RequestBody ObjectNode changes) {
        if (changes.isEmpty()) {
            traffic.resume();
        } else {
            traffic.steer(controls ->
                    json.convertValue(json.<ObjectNode>valueToTree(controls).setAll(changes), Controls.class));
        }
    }

    @PutMapping("/replay")
    void replay(@RequestBody Controls preset) {
        traffic.replay(preset);
    }

    @ExceptionHandler({HttpMessageNotReadableException.class, IllegalArgumentException.class})
    ProblemDetail badControls(Exception failure) {
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.BAD_REQUEST,
                NestedExceptionUtils.getMostSpecificCause(failure).getMessage());
    }

    @ExceptionHandler(CompletionException.class)
    ProblemDetail serviceDoesNotAnswer() {
        return ProblemDetail.forStatus(HttpStatus.BAD_GATEWAY);
    }
}
