package io.github.deadline.differential;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** What the application itself saw, by the id of the handler or step. It takes no lock that could make a step wait. */
final class Journal {

    /** A step that threw, how long it had run, and how long its handler had. */
    record Failure(RuntimeException cause, long stepMillis, long handlerMillis) {}

    /** The steps that a request for this id carries out. */
    final Map<Integer, List<Step>> programs = new ConcurrentHashMap<>();

    /** How long each handler that began ran. */
    final Map<Integer, Long> millis = new ConcurrentHashMap<>();

    final Map<Integer, Failure> failures = new ConcurrentHashMap<>();

    /** The steps whose clean-up began because of a failure that the handler did not bring on itself. */
    final Set<Integer> cleanUps = ConcurrentHashMap.newKeySet();

    /** What the second service said of its effects when a call succeeded. */
    final Map<Integer, String> calleeEffects = new ConcurrentHashMap<>();

    /** Handlers and tasks that have not ended. */
    final AtomicInteger running = new AtomicInteger();
}
