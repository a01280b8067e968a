package io.github.deadline.internal.policy.admission;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.StepRules;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;

/** A handler in a {@link World}: what its requests do, one thing after another. Times are in milliseconds. */
final class Route {

    /** One thing that a handler does. It then calls {@link Run#next()} or {@link Run#fail}. */
    interface Action extends Consumer<Run> {}

    final String name;
    final long budgetMillis;
    final List<Action> actions = new ArrayList<>();
    int weight = 1;

    /** {@code name} begins with the method. */
    Route(String name, long budgetMillis) {
        this.name = name;
        this.budgetMillis = budgetMillis;
    }

    Route weighing(int weight) {
        this.weight = weight;
        return this;
    }

    /** Code of its own, which the starter can neither see nor cut. */
    Route computes(Station station, DoubleSupplier millis) {
        return then(run -> {
            double work = millis.getAsDouble();
            station.serve(work, () -> run.did(work));
        });
    }

    /** A write through a vendor's SDK. */
    Route publishes(double millis) {
        return then(run -> run.world().after(millis, () -> {
            run.wrote = true;
            run.budget.request().writes().declare();
            run.next();
        }));
    }

    /** A call to a service that does not have the starter. */
    Route calls(String method, Station callee, DoubleSupplier millis) {
        return then(run -> run.call(method, (headers, reply) -> {
            double work = millis.getAsDouble();
            return callee.serve(work, () -> reply.accept(200, work));
        }));
    }

    Route calls(Service callee, Route route) {
        return then(run -> run.call("GET", (headers, reply) -> {
            callee.receive(route, headers, there -> reply.accept(there.status, there.work));
            return () -> {};
        }));
    }

    /** A full bulkhead. */
    Route refuses() {
        return then(
                run -> run.fail(run.budget.begin(StepRules.of(Phase.BULKHEAD)).refused()));
    }

    /** One statement, on a connection of the service's pool. */
    Route queries(Station database, DoubleSupplier millis) {
        return then(run -> run.query(database, millis));
    }

    private Route then(Action action) {
        actions.add(action);
        return this;
    }
}
