package io.github.deadline.internal.policy.inbound;

import io.micrometer.observation.Observation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the inbound policy needs to know of a request, on either web stack. */
public interface HttpCall {

    /** An exchange attribute: the path pattern of a handler that is no controller, such as a gateway's route. */
    String PATTERN_ATTRIBUTE = HttpCall.class.getName() + ".pattern";

    String method();

    /** The undecoded path within the application. */
    String path();

    /** All values of a request header, joined by commas. */
    @Nullable
    String header(String name);

    /** Whether {@link PrivateAddresses} holds for the request as it came in, before any forwarded-header handling. */
    boolean isInternal();

    /** The pattern of the chosen handler. Any thread may ask. */
    @Nullable
    String handlerPattern();

    /** Whether the response is committed, or is a stream that waits for its first element. Any thread may ask. */
    boolean hasResponseBegun();

    /** The chosen handler, as Spring's handler mapping gave it. Any thread may ask. */
    default @Nullable Object handler() {
        return null;
    }

    /** The context of the server's observation of this request. Any thread may ask. */
    default Observation.@Nullable Context observation() {
        return null;
    }

    /** From now on a 5xx reply must say that a retry is futile. Any thread may call it. */
    default void onRetryFutile() {}

    /** Joins a header's values as {@link #header} returns them. */
    static @Nullable String join(List<String> values) {
        return values.isEmpty() ? null : values.size() == 1 ? values.get(0) : String.join(",", values);
    }
}
