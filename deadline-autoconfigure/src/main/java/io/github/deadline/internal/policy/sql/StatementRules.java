package io.github.deadline.internal.policy.sql;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.FinishReason;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.budget.Writes.Outcome;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How one statement that reads or writes may be ended, and what it adds to its request's writes.
 *
 * @param committed whether it takes effect at once: outside a transaction, or as DDL that commits the open one
 * @param revocable whether {@link Revocation} allows it to be cancelled all the same
 */
public record StatementRules(SqlKind kind, boolean committed, boolean revocable) {

    /** For what only reads. */
    static final StepRules CUT = StepRules.of(Phase.SQL);

    /** For a read in a clean-up's transaction, which may go on to write. */
    static final StepRules READ_BEFORE_WRITE = CUT.withCut(StepRules.Cut.READ_BEFORE_WRITE);

    /** For what is awaited once sent, as a commit is. */
    static final StepRules UNCUT = CUT.withCut(StepRules.Cut.NEVER);

    private static final StepRules UNDOABLE = CUT.withCut(StepRules.Cut.UNDOABLE_WRITE);
    private static final StepRules REVOCABLE = CUT.withCut(StepRules.Cut.REVOCABLE_WRITE);
    private static final StepRules DOUBTFUL = CUT.withCut(StepRules.Cut.DOUBTFUL_WRITE);

    /** Bad data, a broken constraint, a rollback or bad syntax. 40003 is "completion unknown". */
    private static final Pattern REJECTED = Pattern.compile("(?!40003)(22|23|40|42)...");

    /** What became of an all-or-nothing write that failed with the standard's code {@code sqlState}. */
    public static Outcome outcomeOf(@Nullable String sqlState) {
        return sqlState != null && REJECTED.matcher(sqlState).matches() ? Outcome.DISCARDED : Outcome.UNKNOWN;
    }

    /** Whether it changes nothing that outlasts its session. */
    public boolean onlyReads() {
        return kind == SqlKind.READ || kind == SqlKind.SCRATCH;
    }

    /** Whether it may be cancelled once it has been sent, and its connection closed if that fails. */
    public boolean isCancellable() {
        return onlyReads() || kind == SqlKind.ROUTINE || !committed;
    }

    /** For a statement that writes. */
    StepRules stepRules() {
        if (!writesForGood()) {
            return UNDOABLE;
        }
        if (revocable) {
            return REVOCABLE;
        }
        return isCancellable() ? DOUBTFUL : UNCUT;
    }

    /** Books a statement that writes, before its step begins. Call {@link #ended} once for each call. */
    void started(RequestState request, TransactionState transaction) {
        if (!committed) {
            transaction.write(request);
        }
        if (writesForGood()) {
            request.writes().started();
        }
    }

    Outcome outcomeOfSuccess() {
        return doubt() == null ? Outcome.APPLIED : Outcome.UNKNOWN;
    }

    /** Only a single change to rows fails as a whole. */
    Outcome outcomeOfFailure(@Nullable String sqlState) {
        return kind == SqlKind.DML ? outcomeOf(sqlState) : Outcome.UNKNOWN;
    }

    /** Books how it ended. A statement that was never sent is discarded. */
    void ended(RequestState request, TransactionState transaction, Outcome outcome) {
        if (!writesForGood()) {
            return;
        }
        FinishReason doubt = doubt();
        if (outcome != Outcome.DISCARDED && doubt != null) {
            request.writes().declare(doubt);
        } else if (outcome != Outcome.DISCARDED && kind == SqlKind.DDL) {
            // What was open is committed before the statement runs, even if that then fails.
            transaction.end(Outcome.APPLIED);
        }
        request.writes().ended(outcome);
    }

    /** Whether what it writes may last although its session is closed under it. */
    public boolean writesForGood() {
        return !onlyReads() && (committed || doubt() != null);
    }

    /** Why a statement of this kind may outlast a rollback, or null if it does not. */
    private @Nullable FinishReason doubt() {
        return switch (kind) {
            case ROUTINE, UNCLEAR -> FinishReason.SQL_ROUTINE;
            case NO_ROLLBACK -> FinishReason.NO_ROLLBACK;
            default -> null;
        };
    }
}
