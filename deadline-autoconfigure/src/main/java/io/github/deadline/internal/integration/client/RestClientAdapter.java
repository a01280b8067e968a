package io.github.deadline.internal.integration.client;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.support.http.Bounded;
import io.github.deadline.internal.support.http.BoundedRequestFactory;
import io.github.deadline.internal.support.http.RequestAttributes;
import io.github.deadline.internal.support.instrument.BuilderProxy;
import io.github.deadline.internal.support.instrument.ClientAdapter;
import io.github.deadline.internal.support.instrument.PrivateField;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.web.client.RestClient;

/** Instruments a {@link RestClient} or its builder. */
public final class RestClientAdapter implements ClientAdapter {

    private final Supplier<@Nullable Outbound> outbound;

    /** {@code outbound} is asked for each call, and with null the call is left alone. */
    public RestClientAdapter(Supplier<@Nullable Outbound> outbound) {
        this.outbound = outbound;
    }

    @Override
    public boolean supports(Object client) {
        String type = BuilderProxy.target(client).getClass().getName();
        return type.equals("org.springframework.web.client.DefaultRestClient")
                || type.equals("org.springframework.web.client.DefaultRestClientBuilder");
    }

    @Override
    public Object instrument(Object client) {
        if (probe() != null) {
            return client;
        }
        if (client instanceof RestClient.Builder builder) {
            return BuilderProxy.of(RestClient.Builder.class, builder, this::instrument);
        }
        ClientHttpRequestFactory factory = factoryOf(client);
        return factory == null || BoundedRequestFactory.isBounded(factory)
                ? client
                : bound(((RestClient) client).mutate(), factory).build();
    }

    private RestClient.Builder bound(RestClient.Builder builder, ClientHttpRequestFactory factory) {
        return builder.requestFactory(new BoundedRequestFactory(factory, outbound))
                .requestInitializer(RequestAttributes::initialize);
    }

    @Override
    public Object restore(Object client) {
        Object own = BuilderProxy.target(client);
        ClientHttpRequestFactory factory = factoryOf(own);
        if (!(factory instanceof Bounded)) {
            return own;
        }
        ClientHttpRequestFactory stock = BoundedRequestFactory.unbounded(factory);
        return own instanceof RestClient built
                ? built.mutate().requestFactory(stock).build()
                : ((RestClient.Builder) own).requestFactory(stock);
    }

    /** Bounds the factory that the builder has now, or would pick. */
    @Override
    public void customize(Object target) {
        if (probe() != null) {
            return;
        }
        RestClient.Builder builder = (RestClient.Builder) target;
        ClientHttpRequestFactory factory = factoryOf(builder);
        if (factory != null && !BoundedRequestFactory.isBounded(factory)) {
            bound(builder, factory);
        }
    }

    @Override
    public @Nullable Coverage probe() {
        return PrivateField.probe(
                Coverage.Kind.CLIENT,
                Coverage.Level.NOT_COVERED,
                "its calls ignore the budget",
                PrivateField.REST_CLIENT_FACTORY);
    }

    @Override
    public Coverage coverage(Object instrumented) {
        ClientHttpRequestFactory factory = factoryOf(instrumented);
        return factory == null ? Objects.requireNonNull(probe()) : BoundedRequestFactory.coverage(factory);
    }

    /** A builder shows its factory in what it builds. */
    private static @Nullable ClientHttpRequestFactory factoryOf(Object client) {
        Object built = BuilderProxy.target(client) instanceof RestClient.Builder builder
                ? builder.clone().build()
                : client;
        return PrivateField.REST_CLIENT_FACTORY.read(built, ClientHttpRequestFactory.class);
    }
}
