package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.internal.policy.sql.SqlKind;
import io.github.deadline.internal.policy.sql.SqlSession;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.r2dbc.spi.R2dbcException;
import io.r2dbc.spi.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;

/**
 * One run of a statement, from its turn on the line until the server is known to be done with it. A driver shows that
 * only in pieces: a publisher of results, and one of rows for each result, any of which may be cancelled or ignored.
 */
final class Execution {

    private enum Stage {
        WAITING,
        RUNNING,
        /** Nobody listens any more, but the server may not be done. Its step still counts. */
        ORPHANED,
        OVER
    }

    /** The standard's code for a statement that the server has rolled back. */
    private static final String ROLLED_BACK = "40000";

    /** Also the lock, since a cut and the doom of its transaction must be one act. */
    private final StatementExecutor executor;

    private final PhysicalConnection link;
    private final Form form;
    private final List<Relay<?>> listeners = new ArrayList<>(2);

    private Stage stage = Stage.WAITING;
    private @Nullable Plan plan;
    private PhysicalConnection.@Nullable Orphan orphan;
    private int unreadResults;
    private int handingOver;

    /** Whether the subscriber left before the last result. */
    private boolean resultsCancelled;

    /** Whether it left while the statement was being handed to the driver, when no question may overtake that. */
    private boolean leftEarly;

    private volatile boolean sent;
    private volatile @Nullable WriteCancellation revocation;
    private volatile @Nullable R2dbcException expiry;

    Execution(StatementExecutor executor, PhysicalConnection link, Form form) {
        this.executor = executor;
        this.link = link;
        this.form = form;
    }

    /** Sends the statement once the line is free, unless {@code planner} then refuses it. */
    void start(Publisher<? extends Result> results, Supplier<Plan> planner, CoreSubscriber<? super Result> actual) {
        Relay<Result> relay = new Relay<>(actual, this, Relay.Content.RESULTS);
        listeners.add(relay);
        relay.open();
        link.enter(() -> {
            Plan made;
            try {
                made = begin(planner);
            } catch (RuntimeException refusal) {
                link.leave();
                relay.fail(refusal);
                return;
            }
            if (made == null) {
                link.leave();
                return;
            }
            WriteCancellation write =
                    made.revocable() ? new WriteCancellation(executor, link, () -> stage == Stage.RUNNING) : null;
            revocation = write;
            (write != null ? write.results(results, form) : Flux.<Result>from(results))
                    .<Result>map(result -> new BoundedResult(result, this))
                    .subscribe(relay);
            markSent();
            made.step().onExpiry(() -> ReactiveBudgets.offTheTimer(write != null ? write::start : this::cut));
        });
    }

    /** Null if the subscriber has left meanwhile. */
    private @Nullable Plan begin(Supplier<Plan> planner) {
        synchronized (executor) {
            if (stage == Stage.WAITING) {
                plan = planner.get();
                stage = Stage.RUNNING;
                executor.began(this);
            }
            return plan;
        }
    }

    private void markSent() {
        synchronized (executor) {
            sent = true;
            if (!leftEarly) {
                return;
            }
        }
        end(false, null, true);
    }

    boolean isSent() {
        return sent;
    }

    /** The failure in {@code segment} if it says that our cancel undid the write, which no reading may pass over. */
    @Nullable
    R2dbcException undoneBy(Result.Segment segment) {
        WriteCancellation write = revocation;
        return write != null && segment instanceof Result.Message message && write.isConfirmedBy(message.exception())
                ? message.exception()
                : null;
    }

    /** Makes the reading of one result a part of this run. */
    <T> Flux<T> follow(Publisher<T> rows, Relay.Content content) {
        WriteCancellation write = revocation;
        return new FluxOperator<T, T>(write != null ? write.values(rows) : Flux.from(rows)) {
            @Override
            public void subscribe(CoreSubscriber<? super T> actual) {
                Relay<T> relay = new Relay<>(actual, Execution.this, content);
                relay.open();
                R2dbcException cut;
                synchronized (executor) {
                    cut = expiry;
                    if (cut == null && !relay.isDone()) {
                        unreadResults--;
                        listeners.add(relay);
                    }
                }
                if (cut != null) {
                    relay.fail(cut);
                }
                // Even then, since the driver frees a result only once it has been subscribed to.
                source.subscribe(relay);
            }
        };
    }

    boolean isCut() {
        return expiry != null;
    }

    /** A subscriber may cancel the results before it reads the one that it is being given. */
    void handOver(Runnable result) {
        synchronized (executor) {
            unreadResults++;
            handingOver++;
        }
        result.run();
        synchronized (executor) {
            handingOver--;
        }
        review();
    }

    /** The statement has given rows. */
    void answered() {
        Plan running = plan;
        if (running != null
                && running.kind() == SqlKind.READ
                && SqlSession.letsAnsweredReadFinish(running.step().budget())) {
            running.step().end();
        }
    }

    /** Returns the expiry if the statement has been cut. */
    @Nullable
    Throwable completed(Relay<?> relay) {
        synchronized (executor) {
            listeners.remove(relay);
        }
        review();
        return expiry;
    }

    /** Returns what the subscriber is told. */
    Throwable failed(Relay<?> relay, Throwable failure) {
        synchronized (executor) {
            listeners.remove(relay);
        }
        WriteCancellation write = revocation;
        if (write != null && write.isConfirmedBy(failure)) {
            Plan undone = Objects.requireNonNull(plan);
            R2dbcException told = undone.onExpiry().apply(undone.step().expired(failure));
            end(false, ROLLED_BACK, false);
            return told;
        }
        String sqlState = Failures.sqlState(failure);
        end(false, sqlState, sqlState == null || isSeveral());
        R2dbcException cut = expiry;
        return cut != null ? cut : executor.explain(failure);
    }

    void cancelled(Relay<?> relay) {
        boolean enough;
        synchronized (executor) {
            listeners.remove(relay);
            if (stage == Stage.WAITING) {
                stage = Stage.OVER;
            }
            resultsCancelled |= relay.content() == Relay.Content.RESULTS;
            // What is left of a read that has given rows can do no harm to the connection's next user.
            enough = relay.isAnswered()
                    && (relay.content() != Relay.Content.ROWS || (plan != null && plan.kind() == SqlKind.READ));
            if (!enough && !sent) {
                leftEarly = true;
                return;
            }
        }
        if (enough) {
            review();
        } else {
            end(false, null, true);
        }
    }

    /** The borrower has gone on to something else, so results that it has not begun to read are given up. */
    void endIfIgnored() {
        boolean mayRun;
        synchronized (executor) {
            if (!listeners.isEmpty() || handingOver > 0) {
                return;
            }
            mayRun = resultsCancelled;
        }
        end(!mayRun, null, mayRun);
    }

    private void review() {
        boolean mayRun;
        synchronized (executor) {
            if (!listeners.isEmpty() || handingOver > 0 || (unreadResults > 0 && !executor.isClosed())) {
                return;
            }
            mayRun = resultsCancelled && (isSeveral() || unreadResults > 0);
        }
        end(!mayRun, null, mayRun);
    }

    private boolean isSeveral() {
        return plan != null && plan.several();
    }

    private void end(boolean succeeded, @Nullable String sqlState, boolean mayRun) {
        PhysicalConnection.Orphan left;
        synchronized (executor) {
            if (stage != Stage.RUNNING) {
                return;
            }
            left = leave(succeeded, sqlState, mayRun);
        }
        if (left != null) {
            left.follow(this::over);
        } else {
            over();
            link.leave();
        }
    }

    private PhysicalConnection.@Nullable Orphan leave(boolean succeeded, @Nullable String sqlState, boolean mayRun) {
        Objects.requireNonNull(plan).onEnd().accept(succeeded, sqlState);
        executor.ended(this);
        stage = mayRun ? Stage.ORPHANED : Stage.OVER;
        orphan = mayRun ? link.leaveOrphan() : null;
        return orphan;
    }

    private void over() {
        synchronized (executor) {
            stage = Stage.OVER;
        }
        executor.end(Objects.requireNonNull(plan).step());
    }

    /** The subscriber hears of the expiry at once. Whatever it sends next waits until the server has stopped. */
    private void cut() {
        Plan due = Objects.requireNonNull(plan);
        List<Relay<?>> told;
        R2dbcException failure;
        boolean followed;
        PhysicalConnection.Orphan stopped;
        synchronized (executor) {
            if (stage == Stage.OVER) {
                return;
            }
            failure = due.onExpiry().apply(due.step().expired(null));
            expiry = failure;
            followed = stage == Stage.ORPHANED;
            stopped = Objects.requireNonNull(followed ? orphan : leave(false, null, true));
            told = List.copyOf(listeners);
        }
        told.forEach(Relay::letGo);
        if (!followed) {
            stopped.follow(this::over);
        }
        stopped.stop();
        told.forEach(relay -> relay.fail(failure));
    }
}
