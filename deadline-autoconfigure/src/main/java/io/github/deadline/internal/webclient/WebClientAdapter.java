package io.github.deadline.internal.webclient;

import io.github.deadline.internal.instrument.BuilderProxy;
import io.github.deadline.internal.instrument.ClientAdapter;
import io.github.deadline.internal.outbound.Outbound;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.WebClient;

/** Instruments a {@link WebClient} or its builder. */
public final class WebClientAdapter implements ClientAdapter {

    private final BudgetFilter filter;

    /** {@code outbound} is asked for each call, and with null the call is left alone. */
    public WebClientAdapter(Supplier<@Nullable Outbound> outbound) {
        this.filter = new BudgetFilter(outbound);
    }

    @Override
    public boolean supports(Object client) {
        String type = BuilderProxy.target(client).getClass().getName();
        return type.equals("org.springframework.web.reactive.function.client.DefaultWebClient")
                || type.equals("org.springframework.web.reactive.function.client.DefaultWebClientBuilder");
    }

    @Override
    public Object instrument(Object client) {
        if (client instanceof WebClient.Builder builder) {
            return BuilderProxy.of(WebClient.Builder.class, builder, this::instrument);
        }
        AtomicBoolean changed = new AtomicBoolean();
        WebClient.Builder copy = ((WebClient) client).mutate().filters(filters -> changed.set(putLast(filters)));
        return changed.get() ? copy.build() : client;
    }

    /** For a builder that cannot be replaced: goes after the filters that it has now. */
    public void customize(WebClient.Builder builder) {
        builder.filters(this::putLast);
    }

    /** Last, so that each attempt of a filter that retries is checked and counted. Returns whether it had to move. */
    private boolean putLast(List<ExchangeFilterFunction> filters) {
        if (!filters.isEmpty() && filters.get(filters.size() - 1) instanceof BudgetFilter) {
            return false;
        }
        filters.removeIf(BudgetFilter.class::isInstance);
        return filters.add(filter);
    }
}
