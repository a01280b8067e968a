package io.github.deadline.internal.reporting;

import io.github.deadline.internal.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A tally of the recent past, kept as slices of time of which the oldest drops out. */
final class SlidingWindow<T extends SlidingWindow.Tally<T>> {

    private static final int SLICES = 6;

    private final Clock clock;
    private final long origin;
    private final long sliceNanos;
    private final Supplier<T> empty;
    private final Consumer<Span<T>> onSliceClosed;
    private final Deque<Slice<T>> slices = new ArrayDeque<>();

    /** Figures that can be added up. The window guards them, so they need no locks. */
    interface Tally<T> {

        void add(T other);
    }

    /** The figures of a stretch of time. */
    record Span<T>(T tally, long nanos) {

        double perSecond(long count) {
            return nanos == 0 ? 0 : count * 1e9 / nanos;
        }
    }

    private record Slice<T>(long index, T tally) {}

    SlidingWindow(Clock clock, Duration length, Supplier<T> empty) {
        this(clock, length, empty, closed -> {});
    }

    SlidingWindow(Clock clock, Duration length, Supplier<T> empty, Consumer<Span<T>> onSliceClosed) {
        this.clock = clock;
        this.origin = clock.nanoTime();
        this.sliceNanos = length.toNanos() / SLICES;
        this.empty = empty;
        this.onSliceClosed = onSliceClosed;
    }

    synchronized void update(Consumer<T> change) {
        long index = (clock.nanoTime() - origin) / sliceNanos;
        Slice<T> newest = slices.peekLast();
        if (newest == null || newest.index != index) {
            if (newest != null) {
                onSliceClosed.accept(new Span<>(newest.tally, sliceNanos));
            }
            slices.removeIf(slice -> slice.index <= index - SLICES);
            newest = new Slice<>(index, empty.get());
            slices.addLast(newest);
        }
        change.accept(newest.tally);
    }

    synchronized Span<T> read() {
        long elapsed = clock.nanoTime() - origin;
        long oldest = Math.max(0, elapsed / sliceNanos - SLICES + 1);
        T sum = empty.get();
        for (Slice<T> slice : slices) {
            if (slice.index >= oldest) {
                sum.add(slice.tally);
            }
        }
        return new Span<>(sum, elapsed - oldest * sliceNanos);
    }
}
