package io.github.deadline.internal.integration.webclient;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.support.reactive.SharedSubscriptions;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;

/**
 * Shares a request's budget among the calls of one chain, since those inside {@code flatMap} run on other threads. A
 * chain is known by its last subscriber. Leaving the budget on those threads instead would hand it to every request
 * that waits for the same cached value.
 */
final class Chains {

    /** Subscribes to the {@code Mono} that an MVC handler returned. */
    private static final String MVC =
            "org.springframework.web.servlet.mvc.method.annotation.ReactiveTypeHandler$DeferredResultSubscriber";

    private static final Map<Object, Budget> BUDGETS = Collections.synchronizedMap(new WeakHashMap<>());

    private Chains() {}

    /** The budget for a call in the chain of {@code subscriber}: its {@code own}, or else an earlier call's. */
    static @Nullable Budget share(Subscriber<?> subscriber, @Nullable Budget own) {
        Object end = SharedSubscriptions.endOf(subscriber);
        if (own != null && !own.isOfRunningRequest()) {
            return SharedSubscriptions.budgetFor(end, own);
        }
        // The subscriber behind block() is a latch. Any other may be a pipeline that serves many requests.
        if (!(end instanceof CountDownLatch) && !end.getClass().getName().equals(MVC)) {
            return own == null ? null : SharedSubscriptions.budgetFor(end, own.unawaited());
        }
        if (own != null) {
            BUDGETS.putIfAbsent(end, own);
            return own;
        }
        Budget earlier = BUDGETS.get(end);
        return earlier != null && earlier.isOfRunningRequest() ? earlier : null;
    }
}
