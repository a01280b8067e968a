package com.example.shop;

import java.util.UUID;
import java.util.concurrent.Callable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Written so that it runs on either web stack. */
@RestController
class ShopController {

    private final Work work;

    ShopController(Work work) {
        this.work = work;
    }

    @GetMapping("/sql")
    Mono<String> sql() {
        return blocking(work::endlessQuery);
    }

    @GetMapping("/forward/{client}")
    Mono<String> forward(@PathVariable String client) {
        return blocking(() -> work.forward(client));
    }

    @GetMapping("/annotated")
    Mono<String> annotated() {
        return blocking(work::annotated);
    }

    @GetMapping("/echo")
    String echo(@RequestHeader("Deadline-Remaining-Ms") String remaining) {
        return remaining;
    }

    @PostMapping("/orders")
    String order() {
        return UUID.randomUUID().toString();
    }

    private static Mono<String> blocking(Callable<String> task) {
        return Mono.fromCallable(task).subscribeOn(Schedulers.boundedElastic());
    }
}
