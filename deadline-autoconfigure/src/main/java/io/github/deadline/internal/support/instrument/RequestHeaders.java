package io.github.deadline.internal.support.instrument;

import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import io.github.deadline.spi.Work;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Puts the budget on a broker's message that asks for a reply. */
public final class RequestHeaders {

    /** All that {@link Work#requestHeaders()} may give. */
    public static final List<String> NAMES =
            List.of(DeadlineHeaders.REMAINING, DeadlineHeaders.ENFORCE, DeadlineHeaders.FINISH);

    private RequestHeaders() {}

    /** A message that is sent again, or passed on, must not keep its earlier terms beside the new ones. */
    public static void write(Work work, Consumer<String> remove, BiConsumer<String, String> set) {
        NAMES.forEach(remove);
        work.requestHeaders().forEach(set);
    }
}
