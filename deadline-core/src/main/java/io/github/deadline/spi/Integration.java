package io.github.deadline.spi;

import io.github.deadline.DeadlineExceededException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One technology's way into the budgets of one application. Its methods take the budget from the calling thread, and
 * may be called with none: a wait then has only its dependency's {@code timeout}.
 */
public interface Integration {

    /**
     * Whether the integration should wrap this bean: it is switched on, and the bean is not excluded. The answer shows
     * in coverage. A bean that is left out can write unseen, so unsafe requests are then left to finish.
     */
    boolean covers(String beanName);

    /** Reports a bean that the integration could not wrap, and what the application can do about that. */
    void reportGap(String beanName, String reason, String fix);

    /** The keys under {@code deadline.integrations.<name>}, bound to a record or a bean, with its defaults. */
    <T> T settings(Class<T> type);

    /**
     * Begins a wait that changes nothing.
     *
     * @param dependency the service that is called, as it is named under {@code deadline.dependencies}
     * @throws DeadlineExceededException if it must not begin
     */
    Wait read(String dependency);

    /**
     * Begins a wait that may write. The request's deadline does not end it, and unless it is
     * {@linkplain Wait#rejected() rejected} its request then finishes.
     *
     * @throws DeadlineExceededException if a limit of the application's own is spent
     */
    Wait write(String dependency);

    /**
     * Opens the budget of a request that has arrived over this technology, on the calling thread.
     *
     * @param route a name from a bounded set, such as the operation's
     * @param safe whether the operation promises to change nothing
     * @param headers what {@link Wait#propagate} sent. Give none for a caller that is not trusted.
     * @throws DeadlineExceededException if the budget is already spent
     */
    InboundScope receive(String route, boolean safe, Function<String, @Nullable String> headers);
}
