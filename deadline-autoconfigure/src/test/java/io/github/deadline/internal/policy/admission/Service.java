package io.github.deadline.internal.policy.admission;

import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.policy.outbound.Dependencies;
import io.github.deadline.internal.policy.outbound.Dependency;
import io.github.deadline.internal.policy.retry.Guard;
import io.github.deadline.testing.TestBudgets;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** An application in a {@link World}: a container with some threads, a pool, and the real admission around them. */
final class Service {

    final World world;
    final BudgetRuntime runtime;
    final Admission admission;
    final Dependency dependency;
    final Gate pool;
    final Lending connections;
    private final Lending threads;

    Service(World world, int threads, int poolSize) {
        this.world = world;
        this.runtime = TestBudgets.runtime(world.clock);
        this.admission = threads == Integer.MAX_VALUE
                ? Admission.withMaxWaiters(world.clock, threads)
                : Admission.withThreads(world.clock, threads);
        this.dependency = new Dependencies(Map.of(), null, Guard.Factory.MISSING, admission).service("callee");
        this.pool = admission.openPool("pool", () -> poolSize, () -> false);
        this.threads = new Lending(threads);
        this.connections = new Lending(poolSize);
    }

    void receive(Route route, Map<String, String> headers, Consumer<Run> reply) {
        long arrival = world.clock.nanoTime();
        threads.take(() -> new Run(this, route, headers, arrival, run -> {
                    threads.giveBack();
                    reply.accept(run);
                })
                .start());
    }

    /** Things that are lent in order. */
    final class Lending {

        private final Set<Runnable> waiting = new LinkedHashSet<>();
        private int free;

        Lending(int size) {
            this.free = size;
        }

        void take(Runnable then) {
            if (free > 0) {
                free--;
                then.run();
            } else {
                waiting.add(then);
            }
        }

        boolean withdraw(Runnable then) {
            return waiting.remove(then);
        }

        void giveBack() {
            if (waiting.isEmpty()) {
                free++;
            } else {
                Runnable next = waiting.iterator().next();
                waiting.remove(next);
                world.after(Run.HANDOFF, next);
            }
        }
    }
}
