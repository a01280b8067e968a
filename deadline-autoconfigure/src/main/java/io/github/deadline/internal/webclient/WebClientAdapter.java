package io.github.deadline.internal.webclient;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.instrument.BuilderProxy;
import io.github.deadline.internal.instrument.ClientAdapter;
import io.github.deadline.internal.instrument.PrivateField;
import io.github.deadline.internal.outbound.Outbound;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.HttpComponentsClientHttpConnector;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;

/** Instruments a {@link WebClient} or its builder. */
public final class WebClientAdapter implements ClientAdapter {

    private static final PrivateField CONNECTOR = new PrivateField("connector");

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
        WebClient.Builder copy = ((WebClient) client).mutate();
        return surroundFilters(copy) ? copy.build() : client;
    }

    /** For a builder that cannot be replaced: goes around the filters that it has now. */
    public void customize(WebClient.Builder builder) {
        surroundFilters(builder);
    }

    @Override
    public Coverage coverage(Object instrumented) {
        Object builder = instrumented instanceof WebClient client ? client.mutate() : BuilderProxy.target(instrumented);
        ClientHttpConnector connector = CONNECTOR.read(builder, ClientHttpConnector.class);
        if (connector instanceof HttpComponentsClientHttpConnector || connector instanceof JdkClientHttpConnector) {
            return new Coverage(
                    Coverage.Kind.CLIENT,
                    Coverage.Level.ENFORCED,
                    "Its connector does not always pass a cancel on, so a call that was cut can keep its connection",
                    "Use the connector for Reactor Netty");
        }
        return ClientAdapter.super.coverage(instrumented);
    }

    /** Returns whether anything had to change. */
    private boolean surroundFilters(WebClient.Builder builder) {
        AtomicBoolean changed = new AtomicBoolean();
        builder.filters(filters -> {
            if (filters.stream().noneMatch(ThreadBudgetFilter.class::isInstance)) {
                builder.defaultRequest(ThreadBudgetFilter::noteAuthor);
            } else if (filters.get(0) instanceof ThreadBudgetFilter
                    && filters.get(filters.size() - 1) instanceof BudgetFilter) {
                return;
            }
            filters.removeIf(each -> each instanceof ThreadBudgetFilter || each instanceof BudgetFilter);
            filters.add(0, new ThreadBudgetFilter());
            // Last, so that each attempt of a filter that retries is checked and counted.
            filters.add(filter);
            changed.set(true);
        });
        return changed.get();
    }
}
