package io.github.deadline.spi;

import io.github.deadline.DeadlineExceededException;
import java.net.SocketAddress;
import java.net.URI;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One technology's way into the budgets of one application. Its methods take the budget from the calling thread, and
 * may be called with none: a wait then has only its dependency's {@code timeout}.
 */
public interface Integration {

    /** Whether it is switched on. For a part that wraps no bean, and so does not ask {@link #covers}. */
    boolean isEnabled();

    /**
     * Whether the integration should wrap this bean: it is switched on, and the bean is not excluded. The answer shows
     * in coverage. A bean that is left out can write unseen, so unsafe requests are then left to finish.
     */
    boolean covers(String beanName);

    /** Reports a bean that the integration could not wrap, and what the application can do about that. */
    void reportGap(String beanName, String reason, String fix);

    /** Reports a wrapped bean whose writes are noticed, but some of whose waits do not end with the budget. */
    void reportPartial(String beanName, String reason, String fix);

    /** The keys under {@code deadline.integrations.<name>}, bound to a record or a bean, with its defaults. */
    <T> T settings(Class<T> type);

    /**
     * Says that the integration notices the writes of a well-known client, whose presence then no longer makes unsafe
     * requests finish. Call it while the application starts. It does nothing if the integration is switched off.
     *
     * @param client the name under which coverage lists it, such as {@code Lettuce}
     */
    void seesWritesOf(String client);

    /**
     * Says that a POST to exactly this host and path changes nothing, whichever covered client sends it. Call it once
     * all singletons exist. It does nothing if the integration is switched off.
     */
    void declareRead(URI endpoint);

    /** The calling thread's work. Outside any request, that is a job with no deadline. */
    Work current();

    /**
     * The work that a reactive context holds, or else {@link #current()}.
     *
     * @param context looks a key up, as {@code key -> view.getOrDefault(key, null)} does in Reactor
     */
    Work current(Function<Object, @Nullable Object> context);

    /** Short for {@code current().read(dependency)}. */
    default Wait read(String dependency) {
        return current().read(dependency);
    }

    /** Short for {@code current().write(dependency)}. */
    default Wait write(String dependency) {
        return current().write(dependency);
    }

    /**
     * Opens the budget of a request that has arrived over this technology, on the calling thread.
     *
     * @param route a name from a bounded set, such as the operation's
     * @param safe whether the operation promises to change nothing
     * @param headers what {@link Wait#propagate} sent. Give none for a caller that is not trusted.
     * @throws DeadlineExceededException if the budget is already spent
     */
    InboundScope receive(String route, boolean safe, Function<String, @Nullable String> headers);

    /**
     * As {@link #receive}, for a request that is tied to no thread. Its headers count under the trust rule of HTTP.
     *
     * @param peer the caller's address. One that is no internet address counts as internal, and null as external.
     * @throws DeadlineExceededException if the budget is already spent
     */
    InboundCall accept(
            String route, boolean safe, @Nullable SocketAddress peer, Function<String, @Nullable String> headers);
}
