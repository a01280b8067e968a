package io.github.deadline.properties;

/** A way to put a budget in a header. In settings, write the header's own name, such as {@code grpc-timeout}. */
public enum HeaderFormat {
    /** Whole milliseconds, in the starter's own header. */
    DEADLINE_REMAINING_MS,
    /** Up to eight digits and a unit. */
    GRPC_TIMEOUT,
    /** Whole milliseconds, as the Connect protocol sends them. */
    CONNECT_TIMEOUT_MS,
    /** Whole milliseconds, as userver sends them. */
    X_YATAXI_CLIENT_TIMEOUTMS,
    /** Decimal seconds. */
    EXPECT_WITHIN,
    /** Whole milliseconds. Envoy's clock ignores uploads and streams. */
    X_ENVOY_EXPECTED_RQ_TIMEOUT_MS,
    /** An instant in milliseconds since 1970, under a name of your choice. */
    EPOCH_MILLIS,
    /** An instant such as 2030-01-01T12:00:00.250Z, under a name of your choice. */
    RFC_3339;

    /** Whether the format holds an instant, and so has no header name of its own. */
    public boolean isAbsolute() {
        return this == EPOCH_MILLIS || this == RFC_3339;
    }
}
