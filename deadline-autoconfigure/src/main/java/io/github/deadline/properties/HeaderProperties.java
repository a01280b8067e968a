package io.github.deadline.properties;

import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code deadline.server.headers}.
 *
 * @param formats Headers that are read as a remaining duration.
 * @param absolute Name of a header that holds the deadline as epoch milliseconds or an RFC 3339 instant.
 * @param requestStart Whether to charge the time since a proxy's X-Request-Start to the budget.
 * @param clockSkew How far another machine's clock may lag ours. Applies to 'absolute' and 'request-start'.
 */
public record HeaderProperties(
        @DefaultValue({
            "deadline-remaining-ms",
            "grpc-timeout",
            "connect-timeout-ms",
            "x-yataxi-client-timeoutms",
            "expect-within"
        })
        Set<HeaderFormat> formats,

        @Nullable String absolute,
        @DefaultValue("false") boolean requestStart,
        @DefaultValue("50ms") Duration clockSkew) {

    public HeaderProperties {
        Require.that(
                formats.stream().noneMatch(HeaderFormat::isAbsolute),
                "formats",
                "must hold durations only (name an instant's header under 'absolute')",
                formats);
        absolute = Require.headerName("absolute", absolute);
        Require.notNegative("clock-skew", clockSkew);
    }
}
