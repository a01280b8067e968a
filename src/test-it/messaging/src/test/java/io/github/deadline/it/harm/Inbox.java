package io.github.deadline.it.harm;

import static org.awaitility.Awaitility.await;

import io.github.deadline.Deadlines;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The ids that have reached the far side of a broker, each with whether its consumer had a deadline. */
final class Inbox {

    private static final Map<String, Boolean> TAKEN = new ConcurrentHashMap<>();

    private Inbox() {}

    static void take(String id) {
        TAKEN.put(id, Deadlines.current().isPresent());
    }

    static boolean has(String id) {
        return TAKEN.containsKey(id);
    }

    static void awaitArrival(String id) {
        await().dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(60))
                .until(() -> has(id));
    }

    static boolean hadDeadline(String id) {
        awaitArrival(id);
        return TAKEN.get(id);
    }
}
