package io.github.deadline.internal.tomcat;

import io.github.deadline.internal.inbound.QueueStamps;
import java.lang.reflect.Field;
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
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.util.ReflectionUtils;

/**
 * Gives a connector the executor that it would have had, but one that stamps its tasks.
 *
 * <p>Tomcat treats any executor that it is handed as foreign: it reports -1 threads, ignores resizing and never shuts
 * it down. It has no setter to say otherwise, hence the two fields.
 */
public final class StampingExecutors implements RuntimeHintsRegistrar {

    private static final Log LOG = LogFactory.getLog(StampingExecutors.class);

    private static final Field ENDPOINT = field(AbstractProtocol.class, "endpoint");
    private static final Field OWNS_EXECUTOR = field(AbstractEndpoint.class, "internalExecutor");

    /** Call it just before each start, when the settings are final: a stop discards the executor. */
    static void install(AbstractProtocol<?> protocol, QueueStamps stamps) {
        var endpoint = (AbstractEndpoint<?, ?>) Objects.requireNonNull(ReflectionUtils.getField(ENDPOINT, protocol));
        Executor given = endpoint.getExecutor();
        if (given == null) {
            endpoint.setExecutor(
                    endpoint.getUseVirtualThreads()
                            ? new VirtualThreads(new VirtualThreadExecutor(endpoint.getName() + "-virt-"), stamps)
                            : Pool.configuredAs(endpoint, stamps));
            ReflectionUtils.setField(OWNS_EXECUTOR, endpoint, true);
        } else if (given.getClass() == VirtualThreadExecutor.class) {
            endpoint.setExecutor(new VirtualThreads(given, stamps));
        } else if (!(given instanceof VirtualThreads)) {
            // A wrapper would hide its type from Tomcat's thread metrics and from the code that set it.
            LOG.info("Connector " + endpoint.getName() + " has the application's own executor, "
                    + "so time in its queue is not charged to budgets");
        }
    }

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        hints.reflection().registerField(ENDPOINT).registerField(OWNS_EXECUTOR);
    }

    private static Field field(Class<?> owner, String name) {
        Field field = Objects.requireNonNull(ReflectionUtils.findField(owner, name), name);
        ReflectionUtils.makeAccessible(field);
        return field;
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
