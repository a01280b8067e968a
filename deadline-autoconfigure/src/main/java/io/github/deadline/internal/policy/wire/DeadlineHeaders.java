package io.github.deadline.internal.policy.wire;

/** The names of the starter's own headers. {@link WireFormat} has those of other systems' budgets. */
public final class DeadlineHeaders {

    /** Request: whole milliseconds left. */
    public static final String REMAINING = "Deadline-Remaining-Ms";

    /** Request: {@code false} makes the budget advisory. */
    public static final String ENFORCE = "Deadline-Enforce";

    /** Request: {@code true} in place of a budget, for work that must be neither cut nor shed. */
    public static final String FINISH = "Deadline-Finish";

    /** Request: 2 or more when this request, or one above it, is a retry. */
    public static final String ATTEMPT = "Deadline-Attempt";

    /** Request: the weight of the caller's route, where that is not 1. */
    public static final String WEIGHT = "Deadline-Weight";

    /** Request: {@code true} when an earlier call of the same request has been served. */
    public static final String RESUMED = "Deadline-Resumed";

    /** Request: when a proxy took the request. */
    public static final String REQUEST_START = "X-Request-Start";

    /** Request: the same on every attempt of one write. */
    public static final String IDEMPOTENCY_KEY = "Idempotency-Key";

    /** Reply: the phase in which the budget ran out. */
    public static final String EXCEEDED = "Deadline-Exceeded";

    /** Reply: the problem's {@code effects}, for callers that do not read the body. On a success, only none. */
    public static final String EFFECTS = "Deadline-Effects";

    /** Reply: {@code GET} on such a request's expiry, since a write that has succeeded may have redirected to it. */
    public static final String METHOD = "Deadline-Method";

    /** Reply: {@code no} when a retry above would only repeat the failure. */
    public static final String RETRY = "Deadline-Retry";

    private DeadlineHeaders() {}
}
