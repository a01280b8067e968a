package io.github.deadline.internal.reporting;

import io.github.deadline.internal.budget.FinishReason;
import io.github.deadline.properties.DeadlineProperties.Mode;
import io.github.deadline.properties.RouteProperties;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The YAML that would have the starter stop a route's late requests sooner. */
final class Tightening {

    private static final String WRITE_GRACE =
            "deadline:\n  write-grace: 2s  # for every route; it can stop a request between two writes\n";

    private final Supplier<RouteList> configured;
    private final boolean hasWriteGrace;

    Tightening(Supplier<RouteList> configured, boolean hasWriteGrace) {
        this.configured = configured;
        this.hasWriteGrace = hasWriteGrace;
    }

    /** Null where it takes a change to code or to a caller, or the setting is there already. */
    @Nullable
    String yaml(String route, FinishReason reason) {
        return switch (reason) {
            case WROTE, UNKNOWN_OUTCOME, UNWRAPPED_JDBC, SQL_ROUTINE, NO_ROLLBACK -> hasWriteGrace ? null : WRITE_GRACE;
            case UNFOLLOWED_THREAD, UNSEEN_TIME, UNCOVERED_CLIENT ->
                changed(route, "only if the starter sees all of its writes", today -> with(today, false, today.mode()));
            case PROTECTED -> changed(route, "no longer protected", today -> with(today, null, today.mode()));
            case OBSERVED -> changed(route, "", today -> with(today, today.protectedRoute(), Mode.ENFORCE));
            case CALLER, SHARED_WORK, CLEAN_UP, INSISTED, LATE_NOT_STUCK, OWN_CODE, NOTHING_TO_CUT -> null;
        };
    }

    private @Nullable String changed(String route, String remark, UnaryOperator<RouteProperties> change) {
        RouteList routes = configured.get();
        RouteProperties today = routes.entryFor(route);
        if (today == null || change.apply(today).equals(today)) {
            return null;
        }
        routes.put(change.apply(today), remark);
        return routes.yaml();
    }

    private static RouteProperties with(RouteProperties today, @Nullable Boolean protectedRoute, @Nullable Mode mode) {
        return new RouteProperties(
                today.pattern(),
                today.methods(),
                today.budget(),
                today.minBudget(),
                protectedRoute,
                today.weight(),
                false,
                mode);
    }
}
