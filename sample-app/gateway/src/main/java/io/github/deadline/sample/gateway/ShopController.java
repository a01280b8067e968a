package io.github.deadline.sample.gateway;

import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClientException;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Mono;

@RestController
@RequestMapping(path = "/events/{id}", produces = MediaType.APPLICATION_JSON_VALUE)
class ShopController {

    private final OrdersClient orders;

    ShopController(OrdersClient orders) {
        this.orders = orders;
    }

    @GetMapping
    Mono<String> event(@PathVariable long id) {
        return orders.read("/events/{id}", id);
    }

    @GetMapping("/quote")
    Mono<String> quote(@PathVariable long id) {
        return orders.read("/events/{id}/quote", id);
    }

    @PostMapping("/orders")
    @ResponseStatus(HttpStatus.CREATED)
    Mono<String> place(
            @PathVariable long id,
            @RequestBody String order,
            @RequestHeader(name = OrdersClient.IDEMPOTENCY_KEY, required = false) @Nullable String idempotencyKey) {
        return orders.place(id, order, idempotencyKey);
    }

    /** An expired budget never comes here: the starter answers it first. */
    @ExceptionHandler({WebClientException.class, TimeoutException.class})
    ProblemDetail ordersFailed(Exception failure) {
        return failure instanceof WebClientResponseException reply
                        && reply.getStatusCode().is4xxClientError()
                ? ProblemDetail.forStatus(reply.getStatusCode())
                : ProblemDetail.forStatus(HttpStatus.BAD_GATEWAY);
    }
}
