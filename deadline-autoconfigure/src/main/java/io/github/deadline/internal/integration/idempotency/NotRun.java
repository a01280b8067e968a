package io.github.deadline.internal.integration.idempotency;

/** Ends a keyed request before its handler, with the problem that says why. */
final class NotRun extends Exception {

    private static final long serialVersionUID = 1L;

    private final Problem problem;

    NotRun(Problem problem) {
        super(problem.name(), null, false, false);
        this.problem = problem;
    }

    Problem problem() {
        return problem;
    }
}
