package io.github.deadline.internal.time;

import com.sun.management.OperatingSystemMXBean;
import java.lang.System.Logger.Level;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A hashed timing wheel: arming and cancelling are O(1), and its thread sleeps until the next occupied slot.
 *
 * <p>Netty's wheel wakes on every tick while empty. Agrona's searches a slot to arm, and grows every slot when one
 * fills, as one does when a burst of requests shares a deadline.
 */
final class TimingWheel implements Clock {

    static final TimingWheel SHARED = new TimingWheel("deadline-timer", TimeUnit.SECONDS.toNanos(30));

    /** A tick is about half a millisecond, and a turn about two seconds. */
    private static final int TICK_BITS = 19;

    private static final int SLOTS = 4096;
    private static final long NEVER = Long.MAX_VALUE;

    private final long origin = System.nanoTime();
    private final WheelSlot[] slots = new WheelSlot[SLOTS];
    private final String threadName;
    private final long lingerNanos;

    /** No pending alarm is due before this tick. Cancelling leaves it alone, so steady traffic rarely wakes anyone. */
    private final AtomicLong wakeTick = new AtomicLong(NEVER);

    private @Nullable Thread worker;

    /** The thread ends after {@code lingerNanos} with no alarm, so that it cannot pin an undeployed application. */
    TimingWheel(String threadName, long lingerNanos) {
        this.threadName = threadName;
        this.lingerNanos = lingerNanos;
        Arrays.setAll(slots, index -> new WheelSlot());
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public long processorNanos(Thread thread) {
        return Management.TIMED ? Math.max(0, Management.THREADS.getThreadCpuTime(thread.getId())) : 0;
    }

    @Override
    public long busyNanos() {
        return Management.EXTENDED
                        && ManagementFactory.getOperatingSystemMXBean() instanceof OperatingSystemMXBean system
                ? Math.max(0, system.getProcessCpuTime()) / system.getAvailableProcessors()
                : 0;
    }

    @Override
    public long loadedClasses() {
        return Management.CLASSES.getTotalLoadedClassCount();
    }

    @Override
    public Alarm arm(long atNanos, Runnable task) {
        long tick = ((atNanos - origin) >> TICK_BITS) + 1;
        Alarm alarm = slot(tick).add(tick, task);
        // Read after the insert: a sweep that has reset wakeTick either sees the alarm or is told of it here.
        if (tick < wakeTick.get() && tick < wakeTick.getAndAccumulate(tick, Math::min)) {
            wakeWorker();
        }
        return alarm;
    }

    private WheelSlot slot(long tick) {
        return slots[(int) (tick & (SLOTS - 1))];
    }

    private synchronized void wakeWorker() {
        if (worker != null) {
            LockSupport.unpark(worker);
            return;
        }
        worker = new Thread(null, this::work, threadName, 0, false);
        worker.setDaemon(true);
        worker.setContextClassLoader(TimingWheel.class.getClassLoader());
        worker.start();
    }

    private void work() {
        while (wakeTick.get() != NEVER || awaitAlarm()) {
            long elapsed = System.nanoTime() - origin;
            long untilDue = (wakeTick.get() << TICK_BITS) - elapsed;
            if (untilDue > 0) {
                park(untilDue);
            } else {
                sweep(elapsed >> TICK_BITS);
            }
        }
    }

    private boolean awaitAlarm() {
        park(lingerNanos);
        synchronized (this) {
            if (wakeTick.get() == NEVER) {
                worker = null;
            }
            return worker != null;
        }
    }

    private void park(long nanos) {
        // A pending interrupt would turn parking into spinning.
        Thread.interrupted();
        LockSupport.parkNanos(this, nanos);
    }

    private void sweep(long now) {
        long first = Math.max(wakeTick.getAndSet(NEVER), now - SLOTS + 1);
        for (long tick = first; tick <= now; tick++) {
            slot(tick).removeDue(now).forEach(TimingWheel::fire);
        }
        for (long tick = now + 1; tick <= now + SLOTS; tick++) {
            if (!slot(tick).isEmpty()) {
                wakeTick.accumulateAndGet(tick, Math::min);
                return;
            }
        }
    }

    /** A class of its own, so that the management classes load at their first use. */
    private static final class Management {
        static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
        static final boolean TIMED = THREADS.isThreadCpuTimeSupported();
        static final ClassLoadingMXBean CLASSES = ManagementFactory.getClassLoadingMXBean();

        /** A trimmed runtime may lack this module. */
        static final boolean EXTENDED =
                ModuleLayer.boot().findModule("jdk.management").isPresent();
    }

    private static void fire(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error failure) {
            // Every other deadline in the process depends on this thread.
            System.getLogger(TimingWheel.class.getName()).log(Level.ERROR, "A deadline alarm failed", failure);
        }
    }
}
