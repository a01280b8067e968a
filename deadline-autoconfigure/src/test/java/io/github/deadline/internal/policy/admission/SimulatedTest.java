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
        return around(millis, 0.15);
    }

    DoubleSupplier around(double millis, double spread) {
        return () -> millis * (1 - spread + 2 * spread * world.random.nextDouble());
    }

    /** Log-normal times with this mean. With a {@code sigma} of 1, one in a hundred is six times as long. */
    DoubleSupplier skewed(double millis, double sigma) {
        return () -> millis * Math.exp(sigma * world.random.nextGaussian() - sigma * sigma / 2);
    }

    /** Serves four at once for 10 s, and then any number, each in the {@code later} time. */
    Station gainingRoom(DoubleSupplier later) {
        Station small = Station.queue(world, 4, true);
        Station large = Station.unlimited(world);
        return (work, done) -> world.now() < 10_000 ? small.serve(work, done) : large.serve(later.getAsDouble(), done);
    }

    Route toCalleeThatGainsRoom(DoubleSupplier later) {
        return new Route("GET /a", 3_000).calls("GET", gainingRoom(later), around(100));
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
