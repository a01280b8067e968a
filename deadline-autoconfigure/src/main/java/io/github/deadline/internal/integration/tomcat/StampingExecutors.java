package io.github.deadline.internal.integration.tomcat;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.inbound.QueueStamps;
import io.github.deadline.internal.support.instrument.PrivateField;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.coyote.AbstractProtocol;
import org.apache.tomcat.util.net.AbstractEndpoint;
import org.apache.tomcat.util.threads.TaskQueue;
import org.apache.tomcat.util.threads.TaskThreadFactory;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.apache.tomcat.util.threads.VirtualThreadExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Gives a connector the executor that it would have had, but one that stamps its tasks.
 *
 * <p>Tomcat treats any executor that it is handed as foreign: it reports -1 threads, ignores resizing and never shuts
 * it down. It has no setter to say otherwise, hence the two fields.
 */
public final class StampingExecutors {

    private static final Log LOG = LogFactory.getLog(StampingExecutors.class);

    private static final PrivateField ENDPOINT = PrivateField.TOMCAT_ENDPOINT;
    private static final PrivateField OWNS_EXECUTOR = PrivateField.TOMCAT_OWNS_EXECUTOR;

    private StampingExecutors() {}

    public static @Nullable Coverage probe() {
        return PrivateField.probe(
                Coverage.Kind.OTHER,
                Coverage.Level.NOT_COVERED,
                "time in Tomcat's queue is not charged to budgets",
                ENDPOINT,
                OWNS_EXECUTOR);
    }

    /** Call it just before each start, when the settings are final: a stop discards the executor. */
    static void install(AbstractProtocol<?> protocol, QueueStamps stamps) {
        AbstractEndpoint<?, ?> endpoint = Objects.requireNonNull(ENDPOINT.read(protocol, AbstractEndpoint.class));
        Executor given = endpoint.getExecutor();
        if (given == null) {
            endpoint.setExecutor(
                    endpoint.getUseVirtualThreads()
                            ? new VirtualThreads(new VirtualThreadExecutor(endpoint.getName() + "-virt-"), stamps)
                            : Pool.configuredAs(endpoint, stamps));
            OWNS_EXECUTOR.write(endpoint, true);
        } else if (given.getClass() == VirtualThreadExecutor.class) {
            endpoint.setExecutor(new VirtualThreads(given, stamps));
        } else if (!(given instanceof VirtualThreads)) {
            // A wrapper would hide its type from Tomcat's thread metrics and from the code that set it.
            LOG.info("Connector " + endpoint.getName() + " has the application's own executor, "
                    + "so time in its queue is not charged to budgets");
        }
    }

    private static final class Pool extends ThreadPoolExecutor {

        private final QueueStamps stamps;

        private Pool(AbstractEndpoint<?, ?> endpoint, TaskQueue queue, QueueStamps stamps) {
            super(
                    endpoint.getMinSpareThreads(),
                    endpoint.getMaxThreads(),
                    endpoint.getThreadsMaxIdleTime(),
                    TimeUnit.MILLISECONDS,
                    queue,
                    new TaskThreadFactory(
                            endpoint.getName() + "-exec-", endpoint.getDaemon(), endpoint.getThreadPriority()));
            this.stamps = stamps;
        }

        static Pool configuredAs(AbstractEndpoint<?, ?> endpoint, QueueStamps stamps) {
            TaskQueue queue = new TaskQueue(endpoint.getMaxQueueSize());
            Pool pool = new Pool(endpoint, queue, stamps);
            queue.setParent(pool);
            return pool;
        }

        @Override
        public void execute(Runnable task) {
            super.execute(stamps.stamp(task));
        }
    }

    /** Virtual threads have no queue of Tomcat's, but wait for a carrier when the processors are busy. */
    private static final class VirtualThreads extends VirtualThreadExecutor {

        private final Executor threads;
        private final QueueStamps stamps;

        VirtualThreads(Executor threads, QueueStamps stamps) {
            super("");
            this.threads = threads;
            this.stamps = stamps;
        }

        @Override
        public void execute(Runnable task) {
            threads.execute(stamps.stamp(task));
        }
    }
}
