package io.github.deadline.differential;

import io.github.deadline.differential.Operation.Effect;
import io.github.deadline.differential.Step.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.core.NestedExceptionUtils;

/** Holds what one handler did with the starter against what it did on stock Boot. */
final class Judge {

    /** A late step's allowance of 250 ms, less what two clocks and a timer's tick can differ by. */
    private static final int STUCK_MILLIS = 245;

    /** This long past the deadline a request may have used up its allowances, and any step counts as stuck. */
    private static final int ALL_ALLOWANCES_MILLIS = 2_000;

    private static final String CLOSED = "An earlier statement on this connection was cut";

    private final Handler handler;
    private final Observed observed;
    private final Journal journal;
    private final Observed.Reply reply;
    private final List<Integer> expected;
    private final List<Integer> written;

    Judge(Handler handler, Observed stock, Observed observed) {
        this.handler = handler;
        this.observed = observed;
        this.journal = observed.journal();
        this.reply = observed.replies().get(handler.id());
        this.expected = stock.written(handler.steps());
        this.written = observed.written(handler.steps());
    }

    /** The kinds of violation, of which a sound handler has none. */
    Set<String> violations() {
        Set<String> found = new TreeSet<>();
        judgeWrites(found);
        judgeReply(found);
        handler.all()
                .filter(step -> observed.leftovers().contains(step.id()))
                .forEach(step -> found.add("left behind: " + step.name()));
        handler.all()
                .filter(step -> step.is(Effect.UPKEEP) && journal.failures.containsKey(step.id()))
                .forEach(step -> found.add("refused: " + step.name()));
        return found;
    }

    private void judgeWrites(Set<String> found) {
        List<Integer> cleanUp = cleanUp();
        List<Integer> changed = without(written, cleanUp);
        List<Integer> missing = without(without(without(expected, written), cleanUp), excused());
        if (reply.status() == 200 && !missing.isEmpty()) {
            found.add("success with a write missing");
        }
        if (reply.status() != 200 && !changed.isEmpty() && !wroteFromLostTransaction()) {
            found.add(missing.isEmpty() ? "stopped after its last write" : "stopped between writes");
        }
        if (!written.containsAll(cleanUp) && !cleanedUpOnClosedConnection()) {
            found.add("clean-up lost");
        }
        if (!expected.containsAll(changed)
                || written.stream().anyMatch(mark -> observed.marks().get(mark) > 1)) {
            found.add("a write that stock does not make");
        }
    }

    /** A known loss: the server did not answer a cancel in time, and the clean-up was for that same connection. */
    boolean cleanedUpOnClosedConnection() {
        List<Integer> lost = without(cleanUp(), written);
        return !lost.isEmpty() && lostToClosedConnection(handler.steps()).containsAll(lost);
    }

    /** The marks of the step that met the closed connection itself, and of those that its failure skipped. */
    private List<Integer> lostToClosedConnection(List<Step> steps) {
        List<Integer> marks = new ArrayList<>();
        boolean skipped = false;
        for (Step step : steps) {
            if (skipped
                    || (failedOnClosedConnection(step)
                            && step.all().skip(1).noneMatch(this::failedOnClosedConnection))) {
                marks.addAll(Step.marks(List.of(step)));
            } else {
                marks.addAll(lostToClosedConnection(step.body()));
                marks.addAll(lostToClosedConnection(step.then()));
            }
            skipped |= failedOnClosedConnection(step);
        }
        return marks;
    }

    private boolean failedOnClosedConnection(Step step) {
        Journal.Failure failure = journal.failures.get(step.id());
        return failure != null && failure.cause().toString().contains(CLOSED);
    }

    /** A known loss: a handler swallows a stuck step, and writes elsewhere from a transaction that is lost. */
    boolean wroteFromLostTransaction() {
        return reply.status() != 200
                && handler.all()
                        .filter(step -> step.kind() == Kind.TRANSACTION && journal.failures.containsKey(step.id()))
                        .filter(step -> step.all().anyMatch(this::swallowedStuckStep))
                        .anyMatch(step -> !without(observed.written(step.body()), cleanUp())
                                .isEmpty());
    }

    private void judgeReply(Set<String> found) {
        if (reply.status() != 200 && reply.phase().isEmpty()) {
            found.add("an error that is no expiry");
        }
        if (understates(reply.effectsHeader(), handler.steps()) || understates(reply.effectsField(), handler.steps())) {
            found.add(reply.status() == 200 ? "effects understated on success" : "effects understated");
        }
        if (handler.all().anyMatch(call -> understates(journal.calleeEffects.get(call.id()), call.body()))) {
            found.add("effects understated by the callee");
        }
    }

    private boolean understates(String effects, List<Step> steps) {
        return effects != null
                && effects.startsWith("none")
                && !observed.written(steps).isEmpty();
    }

    /** The marks of the clean-up that a failure set going. A {@code finally} that was reached without one is work. */
    private List<Integer> cleanUp() {
        return handler.all()
                .filter(step -> journal.cleanUps.contains(step.id()))
                .flatMap(step -> Step.marks(step.kind() == Kind.AFTER_ROLLBACK ? step.body() : step.then()).stream())
                .toList();
    }

    /** The marks that may be missing because the handler swallowed the expiry of a stuck step. */
    private List<Integer> excused() {
        Set<Integer> excused = new HashSet<>();
        handler.all().filter(this::swallowedStuckStep).forEach(step -> excuseWhole(Step.marks(step.body()), excused));
        handler.all()
                .filter(step -> step.kind() == Kind.TRANSACTION)
                .filter(step -> step.all().anyMatch(this::swallowedStuckStep))
                .forEach(step -> excuseWhole(transactional(step.body()), excused));
        return List.copyOf(excused);
    }

    private void excuseWhole(List<Integer> marks, Set<Integer> excused) {
        if (without(marks, cleanUp()).stream().noneMatch(written::contains)) {
            excused.addAll(marks);
        }
    }

    /** The marks that stand or fall with the transaction that holds {@code steps}. */
    private static List<Integer> transactional(List<Step> steps) {
        List<Integer> marks = new ArrayList<>();
        for (Step step : steps) {
            switch (step.kind()) {
                case INSERT, WRITING_FUNCTION, AFTER_COMMIT -> marks.addAll(Step.marks(List.of(step)));
                case NEW_TRANSACTION, CALL -> {}
                case CLIENT ->
                    marks.addAll(step.is(Effect.JOINED_WRITE) ? List.of(step.id()) : transactional(step.body()));
                default -> marks.addAll(transactional(step.body()));
            }
        }
        return marks;
    }

    private boolean swallowedStuckStep(Step step) {
        if (step.kind() != Kind.SWALLOW || !journal.cleanUps.contains(step.id())) {
            return false;
        }
        Journal.Failure failure = journal.failures.get(step.body().get(0).id());
        // A safe request's reads have no allowance.
        return handler.safe()
                || failure.stepMillis() >= STUCK_MILLIS
                || failure.handlerMillis() >= handler.budgetMillis() + ALL_ALLOWANCES_MILLIS;
    }

    private static List<Integer> without(List<Integer> marks, List<Integer> others) {
        return marks.stream().filter(mark -> !others.contains(mark)).toList();
    }

    long size() {
        return handler.all().count();
    }

    @Override
    public String toString() {
        Stream<String> failures = handler.all()
                .filter(step -> journal.failures.containsKey(step.id()))
                .map(this::describeFailure);
        String outcome = "got %s; wrote %s; stock wrote %s".formatted(reply, written, expected);
        return Stream.concat(Stream.of(handler.toString(), outcome), failures).collect(Collectors.joining("\n      "));
    }

    private String describeFailure(Step step) {
        Journal.Failure failure = journal.failures.get(step.id());
        Throwable root = NestedExceptionUtils.getMostSpecificCause(failure.cause());
        return "#%d threw %s after %d ms, at %d ms: %.110s"
                .formatted(
                        step.id(),
                        failure.cause().getClass().getSimpleName(),
                        failure.stepMillis(),
                        failure.handlerMillis(),
                        String.valueOf(root.getMessage()).replace('\n', ' '));
    }
}
