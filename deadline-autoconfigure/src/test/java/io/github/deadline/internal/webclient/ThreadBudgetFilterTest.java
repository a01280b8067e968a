package io.github.deadline.internal.webclient;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.reactive.ReactiveBudgets;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpStatus;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

class ThreadBudgetFilterTest {

    private final BudgetRuntime runtime = TestBudgets.runtime(new FakeClock());
    private final Budget request = TestBudgets.get(runtime, 1000);
    private final List<Optional<Budget>> seen = new CopyOnWriteArrayList<>();

    private final WebClient client = (WebClient) new WebClientAdapter(() -> null)
            .instrument(WebClient.builder()
                    .filter((call, next) ->
                            Mono.defer(() -> next.exchange(call)).subscribeOn(Schedulers.parallel()))
                    .exchangeFunction(call -> Mono.deferContextual(context -> {
                        seen.add(context.getOrEmpty(ReactiveBudgets.KEY));
                        return Mono.just(
                                ClientResponse.create(HttpStatus.BAD_GATEWAY).build());
                    }))
                    .build());

    @Test
    void aFilterThatChangesThreadsKeepsTheBudget() {
        Budget job = runtime.jobBudget(1_000_000_000);

        under(job, () -> send(call()));

        assertThat(seen).containsExactly(Optional.of(job));
    }

    @Test
    void aRetryAfterABackOffKeepsTheBudgetOfItsFirstAttempt() {
        Budget tighter = request.within(500_000_000);
        Mono<String> call = under(request, this::call).retryWhen(Retry.fixedDelay(1, Duration.ofMillis(1)));

        under(tighter, () -> send(call));

        assertThat(seen).containsExactly(Optional.of(tighter), Optional.of(tighter));
    }

    @Test
    void aPublisherThatIsKeptTakesNoBudgetWithIt() {
        Mono<String> ofRequest = under(request, this::call);
        Mono<String> ofJob = under(runtime.jobBudget(1), this::call);
        request.request().abandon();
        request.request().finish();

        send(ofRequest);
        send(ofJob);

        assertThat(seen).containsExactly(Optional.empty(), Optional.empty());
    }

    @Test
    void theSubscribersOwnBudgetWins() {
        Budget own = request.detached();

        under(request, () -> send(call().contextWrite(context -> ReactiveBudgets.with(context, own))));

        assertThat(seen).containsExactly(Optional.of(own));
    }

    private Mono<String> call() {
        return client.get().uri("/").retrieve().bodyToMono(String.class);
    }

    private static String send(Mono<String> call) {
        return call.onErrorReturn("failed").block();
    }

    private static <T> T under(Budget budget, Supplier<T> work) {
        try (DeadlineScope scope = ThreadScope.open(budget)) {
            return work.get();
        }
    }
}
