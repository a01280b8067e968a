package io.github.deadline.http;

import io.github.deadline.internal.budget.Application;
import io.github.deadline.internal.integration.client.RestClientAdapter;
import io.github.deadline.internal.integration.client.RestTemplateAdapter;
import io.github.deadline.internal.integration.webclient.WebClientAdapter;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.support.instrument.ClientAdapter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Puts a client that is no bean, and does not come from an injected builder, under the budget.
 *
 * <pre>{@code
 * private final RestClient prices = DeadlineClients.instrument(RestClient.create("http://prices"));
 * }</pre>
 */
public final class DeadlineClients {

    private static final List<ClientAdapter> ADAPTERS = adapters();

    private DeadlineClients() {}

    /**
     * Returns the client to use from now on. It may be called before the application has started, and more than once.
     * While the starter is switched off, the result behaves as {@code client} does.
     *
     * @param client a {@code RestTemplate}, {@code RestClient} or {@code WebClient}, or a builder of the last two. It
     *     is not overloaded, since that would not compile in an application that lacks one of these classes.
     * @throws IllegalArgumentException if it is anything else
     */
    @SuppressWarnings("unchecked") // Each adapter returns the public type that it was given.
    public static <T> T instrument(T client) {
        Objects.requireNonNull(client, "client");
        for (ClientAdapter adapter : ADAPTERS) {
            if (adapter.supports(client)) {
                return (T) adapter.instrument(client);
            }
        }
        throw new IllegalArgumentException("Expected a RestTemplate, RestClient or WebClient as Spring makes them, "
                + "or a builder of the last two, but got a " + client.getClass().getName());
    }

    private static List<ClientAdapter> adapters() {
        Supplier<@Nullable Outbound> outbound = () -> Application.current(Outbound.class);
        List<ClientAdapter> adapters = new ArrayList<>();
        if (isPresent("org.springframework.web.client.RestClient")) {
            adapters.add(new RestClientAdapter(outbound));
        }
        if (isPresent("org.springframework.web.client.RestTemplate")) {
            adapters.add(new RestTemplateAdapter(outbound));
        }
        if (isPresent("org.springframework.web.reactive.function.client.WebClient")) {
            adapters.add(new WebClientAdapter(budget -> Application.serving(budget, Outbound.class)));
        }
        return adapters;
    }

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, DeadlineClients.class.getClassLoader());
    }
}
