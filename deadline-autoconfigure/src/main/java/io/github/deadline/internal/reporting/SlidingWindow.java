package io.github.deadline.internal.reporting;

import io.github.deadline.internal.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A tally of the recent past, kept as slices of time of which the oldest drops out. */
final class SlidingWindow<T extends SlidingWindow.Tally<T>> {

    private static final int SLICES = 6;

    private final Clock clock;
    private final long origin;
    private final long sliceNanos;
    private final Supplier<T> empty;
    private final Consumer<Span<T>> onSliceClosed;
    private final Deque<Slice<T>> slices = new ArrayDeque<>();
    private final CombiningLock lock = new CombiningLock();
    private volatile @Nullable Slice<T> newest;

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

    /** {@code change} may run a moment later, on another thread. */
    void update(Consumer<T> change) {
        lock.change(() -> change.accept(advance()));
    }

    /** The tally for {@code now}, without the lock. Change only those of its figures that are thread-safe. */
    T unguarded(long now) {
        Slice<T> slice = newest;
        return slice != null && now - origin < (slice.index + 1) * sliceNanos ? slice.tally : lock.read(this::advance);
    }

    Span<T> read() {
        return lock.read(this::sum);
    }

    private T advance() {
        long index = (clock.nanoTime() - origin) / sliceNanos;
        Slice<T> last = newest;
        if (last != null && last.index == index) {
            return last.tally;
        }
        if (last != null) {
            onSliceClosed.accept(new Span<>(last.tally, sliceNanos));
        }
        slices.removeIf(slice -> slice.index <= index - SLICES);
        Slice<T> opened = new Slice<>(index, empty.get());
        slices.addLast(opened);
        newest = opened;
        return opened.tally;
    }

    private Span<T> sum() {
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
