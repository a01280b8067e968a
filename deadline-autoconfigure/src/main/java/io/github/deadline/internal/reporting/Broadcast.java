package io.github.deadline.internal.reporting;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.FinishReason;
import io.github.deadline.internal.budget.RequestState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Passes each event to every subscriber. Subscribers join once the context is up, as they need beans such as the meter
 * registry, which in turn needs the pools; so they are told of the pools that came before them.
 */
public final class Broadcast implements Events {

    private static final Log logger = LogFactory.getLog(Broadcast.class);

    private final Map<String, PoolState> pools = new ConcurrentHashMap<>();
    private final Set<Events> failed = ConcurrentHashMap.newKeySet();
    private final CoverageReport coverage;
    private volatile List<Events> subscribers = List.of();

    public Broadcast(CoverageReport coverage) {
        this.coverage = coverage;
    }

    public synchronized void subscribe(Events subscriber) {
        pools.forEach(subscriber::poolAdded);
        List<Events> joined = new ArrayList<>(subscribers);
        joined.add(subscriber);
        subscribers = List.copyOf(joined);
    }

    @Override
    public void requestFinished(Budget budget, int status) {
        // Every request comes here, so it is spared the detour through a lambda.
        for (Events subscriber : subscribers) {
            try {
                subscriber.requestFinished(budget, status);
            } catch (RuntimeException failure) {
                noteFailure(subscriber, failure);
            }
        }
    }

    @Override
    public void outran(RequestState request, FinishReason reason, long lateNanos) {
        send(events -> events.outran(request, reason, lateNanos));
    }

    @Override
    public void stillRunning(RequestState request, long lateNanos) {
        send(events -> events.stillRunning(request, lateNanos));
    }

    @Override
    public void requestTroubled(Budget budget, int status) {
        send(events -> events.requestTroubled(budget, status));
    }

    @Override
    public void expired(RequestState request, DeadlineExceededException expiry) {
        send(events -> events.expired(request, expiry));
    }

    @Override
    public void headerIgnored(String header, String reason) {
        send(events -> events.headerIgnored(header, reason));
    }

    @Override
    public synchronized void poolAdded(String pool, PoolState state) {
        pools.put(pool, state);
        send(events -> events.poolAdded(pool, state));
    }

    @Override
    public void poolWaited(String pool, long waitNanos, PoolOutcome outcome) {
        send(events -> events.poolWaited(pool, waitNanos, outcome));
    }

    @Override
    public void poolLent(String pool, Budget budget) {
        send(events -> events.poolLent(pool, budget));
    }

    @Override
    public void poolReleased(String pool, Budget budget, long holdNanos, long sqlNanos) {
        send(events -> events.poolReleased(pool, budget, holdNanos, sqlNanos));
    }

    @Override
    public void attemptSent(String dependency, RequestState request, boolean retry) {
        send(events -> events.attemptSent(dependency, request, retry));
    }

    @Override
    public void retryVetoed(String dependency, String reason) {
        send(events -> events.retryVetoed(dependency, reason));
    }

    @Override
    public void breakerRejected(String breaker, RequestState request) {
        send(events -> events.breakerRejected(breaker, request));
    }

    @Override
    public void executorWaited(String executor, RequestState request, long waitNanos) {
        send(events -> events.executorWaited(executor, request, waitNanos));
    }

    @Override
    public void covered(String beanName, Coverage level) {
        coverage.put(beanName, level);
    }

    private void send(Consumer<Events> event) {
        for (Events subscriber : subscribers) {
            try {
                event.accept(subscriber);
            } catch (RuntimeException failure) {
                noteFailure(subscriber, failure);
            }
        }
    }

    /** It is not passed on, since the sender may be half-way through handing over a connection or a permit. */
    private void noteFailure(Events subscriber, RuntimeException failure) {
        if (failed.add(subscriber)) {
            logger.warn("A deadline listener failed. Its further failures are logged at DEBUG.", failure);
        } else {
            logger.debug("A deadline listener failed", failure);
        }
    }
}
