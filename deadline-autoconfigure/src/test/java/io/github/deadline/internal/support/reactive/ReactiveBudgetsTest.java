package io.github.deadline.internal.support.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.publisher.Sinks;

class ReactiveBudgetsTest {

    private final FakeClock clock = new FakeClock();
    private final Step step = TestBudgets.get(TestBudgets.runtime(clock), 100).begin(StepRules.of(Phase.HTTP));
    private final List<String> seen = new CopyOnWriteArrayList<>();

    @Test
    void aValueInTimeEndsTheStep() {
        watch(ReactiveBudgets.bound(Mono.just("a"), step, TimeoutException::new));

        assertThat(seen).containsExactly("a", "complete");
        assertThat(clock.pendingAlarms()).isZero();
    }

    @Test
    void aCancelReachesTheSourceAndEndsTheStep() {
        watch(ReactiveBudgets.bound(Flux.never().doOnCancel(() -> seen.add("cancel")), step, TimeoutException::new))
                .dispose();

        assertThat(seen).containsExactly("cancel");
        assertThat(clock.pendingAlarms()).isZero();
    }

    @Test
    void oneLimitCoversTheFirstPartAndTheRest() {
        watch(ReactiveBudgets.boundPart(Mono.just("head"), step, IllegalStateException::new));
        clock.advanceMillis(60);
        watch(ReactiveBudgets.bound(Flux.never().doOnCancel(() -> seen.add("cancel")), step, TimeoutException::new));
        clock.advanceMillis(40);

        await().untilAsserted(() -> assertThat(seen).containsExactly("head", "complete", "cancel", "TimeoutException"));
    }

    @Test
    void aValueThatCrossesTheCutIsDiscardedSoThatItsBufferIsReleased() {
        List<Subscriber<? super String>> deaf = new CopyOnWriteArrayList<>();
        Flux<String> source = Flux.from(subscriber -> {
            subscriber.onSubscribe(Operators.emptySubscription());
            deaf.add(subscriber);
        });
        watch(ReactiveBudgets.bound(source, step, TimeoutException::new)
                .doOnDiscard(String.class, value -> seen.add("discarded " + value)));
        deaf.get(0).onNext("a");
        clock.advanceMillis(100);
        await().until(() -> seen.size() == 2);

        deaf.get(0).onNext("b");
        deaf.get(0).onComplete();

        assertThat(seen).containsExactly("a", "TimeoutException", "discarded b");
    }

    @Test
    void theSourceGivesNoMoreThanIsAskedFor() {
        Sinks.Many<String> source = Sinks.many().unicast().onBackpressureBuffer();
        Flux<String> asked = source.asFlux().doOnRequest(count -> seen.add("asked " + count));
        watch(ReactiveBudgets.bound(asked, step, TimeoutException::new).take(2));
        List.of("a", "b", "c").forEach(source::tryEmitNext);

        assertThat(seen).containsExactly("asked 2", "a", "b", "complete");
    }

    private Disposable watch(Publisher<?> publisher) {
        return Flux.from(publisher)
                .subscribe(
                        value -> seen.add(value.toString()),
                        failure -> seen.add(failure.getClass().getSimpleName()),
                        () -> seen.add("complete"));
    }
}
