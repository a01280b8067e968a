package io.github.deadline.internal.integration.webclient;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.internal.support.reactive.SharedSubscriptions;
import org.jspecify.annotations.Nullable;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;

/**
 * For callers that keep their budget on the thread, as under Spring MVC: moves it into Reactor's context. It runs
 * first, since any other filter may change threads.
 */
final class ThreadBudgetFilter implements ExchangeFilterFunction {

    private static final String ATTRIBUTE = Author.class.getName();

    /** Runs as a call is put together. {@code retryWhen} and {@code subscribeOn} subscribe to it on other threads. */
    static void noteAuthor(WebClient.RequestHeadersSpec<?> call) {
        Budget budget = ThreadScope.current();
        if (budget != null) {
            call.attribute(ATTRIBUTE, new Author(budget));
        }
    }

    @Override
    public Mono<ClientResponse> filter(ClientRequest request, ExchangeFunction next) {
        return Mono.deferContextual(context -> context.hasKey(ReactiveBudgets.KEY)
                ? SharedSubscriptions.sparing(next.exchange(request))
                : inChain(next.exchange(request), budgetOfThread(request)));
    }

    private static Mono<ClientResponse> inChain(Mono<ClientResponse> exchange, @Nullable Budget own) {
        return new Mono<>() {
            @Override
            public void subscribe(CoreSubscriber<? super ClientResponse> subscriber) {
                Budget budget = Chains.share(subscriber, own);
                (budget == null ? exchange : exchange.contextWrite(inner -> ReactiveBudgets.with(inner, budget)))
                        .subscribe(subscriber);
            }
        };
    }

    private static @Nullable Budget budgetOfThread(ClientRequest request) {
        Budget current = ThreadScope.current();
        return request.attributes().get(ATTRIBUTE) instanceof Author author ? author.budgetOr(current) : current;
    }

    /** The request that put a call together, with the budget under which it last subscribed to it. */
    private static final class Author {

        private volatile Budget budget;

        Author(Budget budget) {
            this.budget = budget;
        }

        @Nullable
        Budget budgetOr(@Nullable Budget current) {
            Budget last = budget;
            if (current == null) {
                // A publisher can be kept, as a cached token is, and must not stay expired for good.
                return last.isOfRunningRequest() ? last : null;
            }
            if (current.isOfSameRequest(last)) {
                budget = current;
            }
            return current;
        }
    }
}
