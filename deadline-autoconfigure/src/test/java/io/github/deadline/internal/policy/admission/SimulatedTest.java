package io.github.deadline.internal.policy.admission;

import io.github.deadline.internal.policy.admission.World.Reply;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;

/** One service in simulated time. Times are in milliseconds. */
abstract class SimulatedTest {

    static final double SURGE = 3_000;
    static final double END = 20_000;
    static final Predicate<Reply> ALL = reply -> true;

    World world = new World(Long.getLong("simulation.seed", 11));
    Service service = new Service(world, 200, 10);

    DoubleSupplier around(double millis) {
        return () -> millis * (0.85 + 0.3 * world.random.nextDouble());
    }

    /** For what only some arrivals bring about. */
    void forManySeeds(Runnable test) {
        for (int seed = 1; seed <= 25; seed++) {
            world = new World(seed);
            service = new Service(world, 200, 10);
            test.run();
        }
    }

    static Predicate<Reply> of(Route route) {
        return reply -> reply.route() == route;
    }
}
