package io.github.deadline.internal.integration.webclient;

import static java.util.Objects.requireNonNull;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.support.instrument.BuilderProxy;
import io.github.deadline.internal.support.instrument.ClientAdapter;
import io.github.deadline.internal.support.instrument.PrivateField;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.HttpComponentsClientHttpConnector;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.http.client.reactive.JettyClientHttpConnector;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.WebClient;

/** Instruments a {@link WebClient} or its builder. */
public final class WebClientAdapter implements ClientAdapter {

    private static final String KEEPS_CONNECTION = "a call that was cut can keep its connection";

    private final BudgetFilter filter;

    /** {@code outbound} is asked with each call's budget, and with null the call is left alone. */
    public WebClientAdapter(Function<@Nullable Budget, @Nullable Outbound> outbound) {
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
        boolean aborting = abortThrough(copy, connectorOf(client));
        return surroundFilters(copy) || aborting ? copy.build() : client;
    }

    @Override
    public Object restore(Object client) {
        Object own = BuilderProxy.target(client);
        WebClient.Builder builder = own instanceof WebClient built ? built.mutate() : (WebClient.Builder) own;
        AtomicBoolean changed = new AtomicBoolean();
        builder.filters(filters -> changed.set(filters.removeIf(WebClientAdapter::isOurs)));
        if (connectorOf(own) instanceof AbortingConnector aborting) {
            builder.clientConnector(aborting.own());
        }
        return own instanceof WebClient && changed.get() ? builder.build() : own;
    }

    private static boolean isOurs(ExchangeFilterFunction filter) {
        return filter instanceof ThreadBudgetFilter || filter instanceof BudgetFilter;
    }

    /** Goes around the filters that the builder has now. */
    @Override
    public void customize(Object target) {
        WebClient.Builder builder = (WebClient.Builder) target;
        abortThrough(builder, connectorOf(builder));
        surroundFilters(builder);
    }

    @Override
    public @Nullable Coverage probe() {
        return probe(
                PrivateField.WEB_CLIENT_EXCHANGE,
                PrivateField.WEB_EXCHANGE_CONNECTOR,
                PrivateField.WEB_BUILDER_CONNECTOR);
    }

    private static @Nullable Coverage probe(PrivateField... needed) {
        return PrivateField.probe(Coverage.Kind.CLIENT, Coverage.Level.PARTIAL, KEEPS_CONNECTION, needed);
    }

    @Override
    public Coverage coverage(Object instrumented) {
        ClientHttpConnector connector = connectorOf(instrumented);
        ClientHttpConnector own = connector instanceof AbortingConnector aborting ? aborting.own() : connector;
        Coverage gap = own instanceof HttpComponentsClientHttpConnector
                ? probe(
                        PrivateField.APACHE_CONNECTOR_CLIENT,
                        PrivateField.APACHE_CONNECTOR_CONTEXTS,
                        PrivateField.APACHE_FUTURE_OPERATION)
                : own instanceof JdkClientHttpConnector ? probe(PrivateField.JDK_CONNECTOR_CLIENT) : probe();
        if (gap == null && own instanceof HttpComponentsClientHttpConnector && !AbortableApacheClient.reachesLeases()) {
            gap = PrivateField.APACHE_CAPTURED_LEASE.gap(
                    Coverage.Kind.CLIENT, Coverage.Level.PARTIAL, KEEPS_CONNECTION);
        }
        if (gap != null) {
            return gap;
        }
        boolean unaided = connector instanceof HttpComponentsClientHttpConnector
                || connector instanceof JettyClientHttpConnector
                || connector instanceof JdkClientHttpConnector;
        if (unaided && AbortingConnector.around(requireNonNull(connector)) == null) {
            return new Coverage(
                    Coverage.Kind.CLIENT,
                    Coverage.Level.ENFORCED,
                    "Its connector does not always pass a cancel on, so a call that was cut can keep its connection",
                    "Use Spring's own connector class, not a subclass");
        }
        return ClientAdapter.super.coverage(instrumented);
    }

    /** A built client is asked itself, since its builder does not keep a connector that it picked. */
    private static @Nullable ClientHttpConnector connectorOf(Object client) {
        if (!(client instanceof WebClient)) {
            return PrivateField.WEB_BUILDER_CONNECTOR.read(BuilderProxy.target(client), ClientHttpConnector.class);
        }
        Object exchange = PrivateField.WEB_CLIENT_EXCHANGE.read(client, Object.class);
        return exchange == null ? null : PrivateField.WEB_EXCHANGE_CONNECTOR.read(exchange, ClientHttpConnector.class);
    }

    /** Returns whether the connector had to change. */
    private static boolean abortThrough(WebClient.Builder builder, @Nullable ClientHttpConnector own) {
        ClientHttpConnector aborting = own == null ? null : AbortingConnector.around(own);
        if (aborting != null) {
            builder.clientConnector(aborting);
        }
        return aborting != null;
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
            filters.removeIf(WebClientAdapter::isOurs);
            filters.add(0, new ThreadBudgetFilter());
            // Last, so that each attempt of a filter that retries is checked and counted.
            filters.add(filter);
            changed.set(true);
        });
        return changed.get();
    }
}
