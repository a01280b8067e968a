package io.github.deadline.internal.policy.inbound;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.internal.time.Nanos;
import java.io.EOFException;
import java.sql.SQLException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.web.bind.annotation.CrossOrigin;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.client.ResourceAccessException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Controllers that run unchanged on both web stacks. */
final class Handlers {

    private Handlers() {}

    /** The budget as application code finds it: on the thread under MVC, in Reactor's context under WebFlux. */
    static Mono<Budget> budget() {
        return Mono.deferContextual(context -> Mono.just(ReactiveBudgets.find(context)));
    }

    static String remaining(Budget budget) {
        long nanos = budget.remainingAt(budget.request().runtime().clock().nanoTime());
        return nanos == Nanos.UNLIMITED ? "none" : Long.toString(nanos / Nanos.MILLISECOND);
    }

    static RuntimeException cutQuery(Budget budget) {
        DeadlineExceededException expiry = budget.begin(StepRules.of(Phase.SQL)).expired(null);
        return new IllegalStateException("select secret from db.internal", new RuntimeException(expiry));
    }

    /** A request in flight, and the test's way to answer it. */
    record Pending(Budget budget, Sinks.Many<String> answer) {}

    @RestController
    static class Common {

        final BlockingQueue<Pending> pending = new LinkedBlockingQueue<>();

        @RequestMapping({"/remaining", "/orders/{id}", "/poll", "/reports"})
        Mono<String> remaining() {
            return budget().map(Handlers::remaining);
        }

        @RequestMapping({"/wait", "/checkout"})
        Mono<String> await() {
            return events().next();
        }

        @GetMapping(path = "/events", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
        Flux<String> events() {
            return budget().flatMapMany(budget -> {
                Sinks.Many<String> answer = Sinks.many().unicast().onBackpressureBuffer();
                pending.add(new Pending(budget, answer));
                return answer.asFlux();
            });
        }

        @CrossOrigin
        @RequestMapping("/cut")
        Mono<String> cut() {
            return budget().flatMap(budget -> Mono.error(cutQuery(budget)));
        }

        @PostMapping("/write")
        Mono<String> write() {
            return budget().doOnNext(budget -> budget.request().writes().declare())
                    .thenReturn("written");
        }

        @PostMapping("/write-and-relay")
        Mono<ResponseEntity<String>> relay() {
            return write().map(body ->
                    ResponseEntity.ok().header("Deadline-Effects", "none").body(body));
        }

        @GetMapping("/failed-clean-up")
        Mono<String> failedCleanUp() {
            return cut().onErrorMap(expiry -> new IllegalStateException(new SQLException("unlock failed")));
        }

        @GetMapping("/thrown")
        String thrown(@RequestAttribute(InboundRequest.ATTRIBUTE) InboundRequest inbound) {
            throw cutQuery(inbound.budget());
        }

        @GetMapping("/thrown-by-callee")
        String thrownByCallee() {
            throw new CalleeExpired();
        }

        @GetMapping("/thrown-after-fallback")
        String recovered(@RequestAttribute(InboundRequest.ATTRIBUTE) InboundRequest inbound) {
            Budget budget = inbound.budget();
            assertThatThrownBy(() -> budget.within(0).check(Phase.SQL)).isInstanceOf(DeadlineExceededException.class);
            throw new IllegalArgumentException("unrelated");
        }

        @RequestMapping("/refused")
        Mono<String> refused() {
            return budget().flatMap(budget ->
                    Mono.error(budget.begin(StepRules.of(Phase.POOL)).refused()));
        }

        @RequestMapping("/callee")
        Mono<String> callee() {
            return Mono.error(new CalleeExpired());
        }

        @GetMapping("/futile/{status}")
        Mono<ResponseEntity<String>> futile(@PathVariable int status) {
            return budget().doOnNext(budget -> budget.request().markRetryFutile())
                    .thenReturn(ResponseEntity.status(status).body("own"));
        }
    }

    @RestController
    static class Unhandled {

        @GetMapping("/unhandled-clean-up")
        Mono<String> failedCleanUp() {
            return budget().flatMap(budget -> Mono.<String>error(cutQuery(budget)))
                    .onErrorMap(expiry -> new NullPointerException());
        }

        @PostMapping("/lost-commit")
        void lostCommit() {
            throw new TransactionSystemException("JDBC commit failed", new SQLException(new EOFException()));
        }

        @RequestMapping("/futile-failure")
        Mono<String> failure() {
            return budget().doOnNext(budget -> budget.request().markRetryFutile())
                    .then(Mono.error(new ResourceAccessException("down")));
        }
    }

    @RestController
    static class OwnCatchAll {

        @GetMapping("/own-catch-all")
        Mono<String> cut() {
            return budget().flatMap(budget -> Mono.error(cutQuery(budget)));
        }

        @ExceptionHandler
        String any(Throwable failure) {
            return "caught";
        }
    }

    @RestController
    static class Advised {

        @GetMapping("/advised")
        Mono<String> cut() {
            return budget().flatMap(budget -> Mono.error(cutQuery(budget)));
        }

        @GetMapping("/advised/wait")
        Mono<String> await() {
            return Mono.never();
        }
    }

    @Order(Ordered.HIGHEST_PRECEDENCE)
    @RestControllerAdvice(
            assignableTypes = {
                Common.class,
                Advised.class,
                ServletStackTest.Blocking.class,
                WebFluxStackTest.Downloads.class
            })
    static class CatchAll {

        @ExceptionHandler
        ResponseEntity<String> any(Exception failure) {
            return ResponseEntity.internalServerError().body("caught");
        }
    }

    @RestControllerAdvice(assignableTypes = Advised.class)
    static class ExpiryAdvice {

        @ExceptionHandler
        ResponseEntity<String> expired(DeadlineExceededException expiry) {
            return ResponseEntity.status(418).body("own " + expiry.phase().label());
        }
    }

    /** Stands for an HTTP client's exception for a callee's 504, here one that expired on arrival. */
    static final class CalleeExpired extends RuntimeException {

        private static final long serialVersionUID = 1L;
    }
}
