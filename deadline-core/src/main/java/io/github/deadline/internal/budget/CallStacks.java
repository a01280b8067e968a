package io.github.deadline.internal.budget;

import io.github.deadline.internal.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Reads from a thread's stack what nothing else tells: on whose behalf it works. Each look costs tens of µs. */
public final class CallStacks {

    /** The starts of the frames under which work is done once for everyone. */
    private static final List<String> SHARED = List.of(
            "org.springframework.beans.factory.support.DefaultSingletonBeanRegistry",
            "org.springframework.cloud.context.scope.GenericScope$BeanLifecycleWrapper",
            "org.springframework.jdbc.datasource.init.",
            "org.springframework.util.function.SingletonSupplier",
            "org.flywaydb.",
            "liquibase.",
            "kotlin.SynchronizedLazyImpl");

    /** These run again and again, with no first use to show it. */
    private static final List<String> LOADERS = List.of(
            "com.github.benmanes.caffeine.cache.", "com.google.common.cache.", "com.google.common.base.Suppliers$");

    private static final List<String> SCHEDULERS =
            List.of("org.springframework.scheduling.support.ScheduledMethodRunnable", "org.quartz.", "java.util.Timer");

    /** These park a thread while they open a connection, a session or a channel, which is no step. */
    private static final List<String> CLIENTS = List.of(
            "io.lettuce.",
            "org.apache.commons.pool2.",
            "org.springframework.data.redis.",
            "org.apache.kafka.",
            "org.springframework.kafka.",
            "com.rabbitmq.",
            "org.springframework.amqp.",
            "org.apache.activemq.",
            "org.apache.qpid.",
            "com.ibm.mq.",
            "org.messaginghub.",
            "org.springframework.jms.",
            "com.mongodb.",
            "io.grpc.",
            "software.amazon.awssdk.");

    private static final AtomicLong BEANS = new AtomicLong();

    private static volatile long latestFirstUses;
    private static volatile boolean loaderSeen;

    private CallStacks() {}

    /** Notes that a bean is about to be made, so that running requests look at their stacks again. */
    public static void beanIsBeingMade() {
        BEANS.incrementAndGet();
    }

    /** A number that changes when a class is loaded or a bean is made. While it stands still, a look can be saved. */
    static long firstUses() {
        long uses = BEANS.get() + Clock.system().loadedClasses();
        if (uses != latestFirstUses) {
            latestFirstUses = uses;
        }
        return uses;
    }

    /** An earlier answer of {@link #firstUses()}, which saves a call into the JVM. If it is stale, it costs a look. */
    static long latestFirstUses() {
        return latestFirstUses;
    }

    /**
     * Whether {@code thread} is in a class initialiser, a singleton's creation, a migration or a cache's loader. A
     * listener that runs after a commit counts too: Spring only logs its failure, and the caller is told of success.
     */
    static boolean isInSharedWork(Thread thread) {
        StackTraceElement[] stack = thread.getStackTrace();
        if (hasFrame(stack, "", LOADERS) || Arrays.stream(stack).anyMatch(CallStacks::fillsMap)) {
            loaderSeen = true;
            return true;
        }
        return hasFrame(stack, "<clinit>", SHARED)
                || (hasFrame(stack, "invokeAfterCompletion", List.of()) && hasFrame(stack, "processCommit", List.of()));
    }

    private static boolean fillsMap(StackTraceElement frame) {
        return frame.getMethodName().equals("computeIfAbsent")
                && frame.getClassName().equals(ConcurrentHashMap.class.getName());
    }

    /** Whether any look has found a cache's loader. Most applications have none that waits, and need not look. */
    static boolean hasSeenLoader() {
        return loaderSeen;
    }

    /** Whether Spring is ending the calling thread's transaction because its method has thrown. */
    public static boolean isEndingFailedTransaction() {
        return hasFrame(Thread.currentThread(), "completeTransactionAfterThrowing", List.of());
    }

    /** Whether the calling thread is in a callback of a transaction that Spring is committing. */
    public static boolean isCommittingTransaction() {
        return hasFrame(Thread.currentThread(), "processCommit", List.of());
    }

    /** Whether {@code thread} runs a task that a timer repeats. */
    static boolean isScheduled(Thread thread) {
        return hasFrame(thread, "runAndReset", SCHEDULERS);
    }

    /** Whether the innermost frame of {@code thread}, the JDK's aside, is that of a well-known client. */
    static boolean isInClient(Thread thread) {
        for (StackTraceElement frame : thread.getStackTrace()) {
            if (!"java.base".equals(frame.getModuleName())) {
                return CLIENTS.stream().anyMatch(frame.getClassName()::startsWith);
            }
        }
        return false;
    }

    private static boolean hasFrame(Thread thread, String method, List<String> classes) {
        return hasFrame(thread.getStackTrace(), method, classes);
    }

    private static boolean hasFrame(StackTraceElement[] stack, String method, List<String> classes) {
        for (StackTraceElement frame : stack) {
            if (frame.getMethodName().equals(method)) {
                return true;
            }
            for (String start : classes) {
                if (frame.getClassName().startsWith(start)) {
                    return true;
                }
            }
        }
        return false;
    }
}
