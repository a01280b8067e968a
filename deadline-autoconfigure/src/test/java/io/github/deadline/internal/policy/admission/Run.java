package io.github.deadline.internal.policy.admission;

import static io.github.deadline.internal.time.Nanos.MILLISECOND;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Origin;
import io.github.deadline.internal.budget.Protection;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.policy.outbound.Attempt;
import io.github.deadline.internal.policy.outbound.Call;
import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import io.github.deadline.internal.time.Nanos;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;

/** One request in a {@link Service}, doing what the adapters would do for it. */
final class Run implements Origin {

    /** From a decision until the thread that waited for it runs. */
    static final double HANDOFF = 0.05;

    private static final StepRules BORROW = StepRules.of(Phase.POOL).withCut(StepRules.Cut.BEFORE_WORK);

    /** Sends a request, and returns the way to hang up. The reply is a status and the work that it took. */
    interface Transport {
        Runnable send(Map<String, String> headers, BiConsumer<Integer, Double> reply);
    }

    final Budget budget;
    int status;
    double work;
    boolean wrote;

    private final Service service;
    private final Route route;
    private final Map<String, String> headers;
    private final long waited;
    private final Consumer<Run> reply;
    private int done;

    Run(Service service, Route route, Map<String, String> headers, long arrival, Consumer<Run> reply) {
        this.service = service;
        this.route = route;
        this.headers = headers;
        this.reply = reply;
        this.waited = service.world.clock.nanoTime() - arrival;
        long nanos = Long.parseLong(headers.get(DeadlineHeaders.REMAINING)) * MILLISECOND;
        this.budget = Budget.ofRequest(new RequestState(service.runtime, this, arrival), nanos, Nanos.UNLIMITED);
    }

    World world() {
        return service.world;
    }

    void start() {
        guarded(() -> {
            budget.request().handler().waitAtDoor();
            budget.begin(StepRules.of(Phase.ARRIVAL));
            Door door = service.admission.door();
            Ticket ticket = door.enter(budget);
            inTurn(ticket, () -> {
                if (ticket != null) {
                    door.pass(ticket);
                }
                next();
            });
        });
    }

    void did(double millis) {
        work += millis;
        next();
    }

    void next() {
        if (done == route.actions.size()) {
            end(200);
        } else {
            guarded(() -> route.actions.get(done++).accept(this));
        }
    }

    void call(String method, Transport transport) {
        Call call = Call.of(budget, service.dependency, method);
        Ticket turn = call.queue();
        inTurn(turn, () -> {
            Attempt attempt = call.attempt(turn);
            Map<String, String> sent = new HashMap<>();
            attempt.writeHeaders((name, value) -> sent.compute(name, (key, old) -> value));
            sent.putIfAbsent(DeadlineHeaders.REMAINING, "3600000");
            Runnable hangUp = transport.send(
                    sent,
                    (code, millis) -> world().after(HANDOFF, () -> {
                        if (status == 0 && !attempt.step().isCut()) {
                            replied(attempt, code, millis);
                        }
                    }));
            attempt.step()
                    .onExpiry(() -> world().after(HANDOFF, () -> {
                        hangUp.run();
                        fail(attempt.cut());
                    }));
        });
    }

    private void replied(Attempt attempt, int code, double millis) {
        attempt.replied(code, name -> code != 200 && name.equals(DeadlineHeaders.EXCEEDED) ? "pool" : null);
        attempt.finished();
        if (code == 200) {
            did(millis);
        } else {
            budget.request().abandon();
            end(code);
        }
    }

    void query(Station database, DoubleSupplier millis) {
        Step borrow = budget.begin(BORROW);
        Ticket ticket = service.pool.enter(borrow, Nanos.UNLIMITED);
        Runnable release = ticket == null ? () -> {} : ticket::release;
        inTurn(ticket, () -> {
            if (ticket != null) {
                ticket.confirm();
            }
            Runnable lent = () -> {
                borrow.end();
                if (ticket != null) {
                    ticket.acquired(() -> false);
                }
                execute(database, millis.getAsDouble(), () -> {
                    service.connections.giveBack();
                    release.run();
                });
            };
            service.connections.take(lent);
            borrow.onExpiry(() -> world().after(HANDOFF, () -> {
                if (service.connections.withdraw(lent)) {
                    release.run();
                    fail(borrow.expired(null));
                }
            }));
        });
    }

    private void execute(Station database, double millis, Runnable release) {
        Step statement = budget.beginAnyway(StepRules.of(Phase.SQL));
        Runnable cancel = database.serve(millis, () -> {
            if (!statement.end()) {
                release.run();
                did(millis);
            }
        });
        statement.onExpiry(() -> world().after(HANDOFF, () -> {
            cancel.run();
            DeadlineExceededException expiry = statement.expired(null);
            release.run();
            fail(expiry);
        }));
    }

    private void inTurn(Ticket ticket, Runnable then) {
        if (ticket != null && ticket.isWaiting()) {
            ticket.decision().thenRun(() -> world().after(HANDOFF, () -> guarded(then)));
        } else {
            then.run();
        }
    }

    private void guarded(Runnable action) {
        try {
            action.run();
        } catch (DeadlineExceededException expiry) {
            fail(expiry);
        }
    }

    void fail(DeadlineExceededException expiry) {
        budget.request().abandon();
        end(expiry.isRefusal() ? 503 : 504);
    }

    private void end(int code) {
        status = code;
        budget.request().finish();
        service.admission.door().requestFinished(budget, code);
        reply.accept(this);
    }

    @Override
    public String route() {
        return route.name;
    }

    @Override
    public boolean isSafe() {
        return route.name.startsWith("GET");
    }

    @Override
    public Protection protection() {
        return Protection.NONE;
    }

    @Override
    public boolean isBudgetFromCaller() {
        return true;
    }

    @Override
    public int weight() {
        return route.weight * Integer.parseInt(headers.getOrDefault(DeadlineHeaders.WEIGHT, "1"));
    }

    @Override
    public boolean isResumed() {
        return headers.containsKey(DeadlineHeaders.RESUMED);
    }

    @Override
    public long containerWaitNanos() {
        return waited;
    }
}
