package io.github.deadline.internal.integration.webclient;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpStatus;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.request.MockMvcRequestBuilders;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

class ThreadBudgetFilterTest {

    private final BudgetRuntime runtime = TestBudgets.runtime(new FakeClock());
    private final Budget request = TestBudgets.get(runtime, 1000);
    private final List<Optional<Budget>> seen = new CopyOnWriteArrayList<>();

    private final WebClient client = (WebClient) new WebClientAdapter(budget -> null)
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

    @Test
    void aCallInsideFlatMapKeepsTheBudgetOfTheChainsFirstCall() {
        Mono<String> second = Mono.delay(Duration.ofMillis(1)).flatMap(due -> answered());

        under(
                request,
                () -> answered().flatMapMany(first -> Mono.zip(second, second)).blockLast());

        assertThat(seen).hasSize(3).containsOnly(Optional.of(request));
    }

    @Test
    void soDoesOneInAChainThatAnMvcHandlerReturns() throws Exception {
        MockMvc mvc = MockMvcBuilders.standaloneSetup(new TwoCalls()).build();

        try (DeadlineScope scope = ThreadScope.open(request)) {
            assertThat(mvc.perform(MockMvcRequestBuilders.get("/")).andReturn().getAsyncResult(20_000))
                    .isEqualTo("failed");
        }

        assertThat(seen).containsExactly(Optional.of(request), Optional.of(request));
    }

    @Test
    void aValueThatIsSharedPassesNoBudgetToThoseWhoWaitForIt() {
        Sinks.Empty<Void> gate = Sinks.empty();
        Mono<String> token = answered().delayUntil(value -> gate.asMono()).cache();
        under(request, token::toFuture);

        send(token.doOnSubscribe(waiting -> gate.tryEmitEmpty()).flatMap(value -> call()));

        assertThat(seenRequests()).containsExactly(Optional.of(request.request()), Optional.empty());
    }

    @Test
    void aCallWhoseOutcomeIsKeptForEveryoneHasNoDeadline() {
        List<UnaryOperator<Mono<String>>> ways = List.of(
                Mono::cache,
                Mono::share,
                call -> call.cacheInvalidateIf(String::isEmpty),
                call -> call.flux().cache().single(),
                call -> call.flux().share().single());
        for (UnaryOperator<Mono<String>> way : ways) {
            under(request, () -> send(way.apply(call())));
            send(way.apply(call().retry(0)).contextWrite(context -> ReactiveBudgets.with(context, request)));
        }

        assertThat(seen)
                .hasSize(2 * ways.size())
                .noneMatch(budget -> budget.orElseThrow().isEnforced());
    }

    @Test
    void aPipelineThatServesManyRequestsKeepsNoBudget() {
        Sinks.Many<String> work = Sinks.many().unicast().onBackpressureBuffer();
        CompletableFuture<Long> done =
                work.asFlux().flatMap(item -> answered()).count().toFuture();

        under(request, () -> work.tryEmitNext("of the request"));
        work.tryEmitNext("of nobody");
        work.tryEmitComplete();

        assertThat(done.join()).isEqualTo(2);
        assertThat(seenRequests()).containsExactlyInAnyOrder(Optional.of(request.request()), Optional.empty());
    }

    private Stream<Optional<RequestState>> seenRequests() {
        return seen.stream().map(budget -> budget.map(Budget::request));
    }

    @RestController
    final class TwoCalls {

        @GetMapping("/")
        Mono<String> both() {
            return answered().delayElement(Duration.ofMillis(1)).flatMap(first -> answered());
        }
    }

    private Mono<String> answered() {
        return call().onErrorReturn("failed");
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
