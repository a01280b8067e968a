package io.github.deadline.internal.policy.retry;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The HTTP calls of one attempt of a retried piece of work. */
final class Round {

    private final int number;

    /** For each dependency, the most calls that any earlier attempt made. */
    private final Map<String, Integer> earlier;

    private final Map<String, Integer> calls = new HashMap<>();
    private final Map<Target, Integer> keyedWrites = new HashMap<>();
    private int unkeyedWrites;
    private @Nullable SentCall last;
    private @Nullable SentCall lastFailed;

    Round() {
        this(1, Map.of());
    }

    private Round(int number, Map<String, Integer> earlier) {
        this.number = number;
        this.earlier = earlier;
    }

    synchronized Round next() {
        Map<String, Integer> most = new HashMap<>(earlier);
        calls.forEach((dependency, count) -> most.merge(dependency, count, Math::max));
        return new Round(number + 1, most);
    }

    boolean isRetry() {
        return number > 1;
    }

    /** Returns which attempt {@code call} is. One that earlier attempts never got as far as is a first. */
    synchronized int add(SentCall call) {
        last = call;
        if (call.isUnkeyedWrite()) {
            unkeyedWrites++;
        }
        String dependency = call.retryBudget().dependency();
        int position = calls.merge(dependency, 1, Integer::sum);
        return position <= earlier.getOrDefault(dependency, 0) ? number : 1;
    }

    synchronized int writesTo(Target target) {
        return keyedWrites.getOrDefault(target, 0);
    }

    synchronized void countWriteTo(Target target) {
        keyedWrites.merge(target, 1, Integer::sum);
    }

    synchronized void writeDiscarded() {
        unkeyedWrites--;
    }

    synchronized void failed(SentCall call) {
        lastFailed = call;
    }

    synchronized boolean hasUnkeyedWrite() {
        return unkeyedWrites > 0;
    }

    /** The call that a retry is charged to, or null if there was none. */
    synchronized @Nullable SentCall culprit() {
        return lastFailed != null ? lastFailed : last;
    }
}
