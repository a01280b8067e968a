package io.github.deadline.internal.policy.inbound;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.time.Nanos;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;

/** Decides who gets the application's error page in place of a problem document, and what a page may cost. */
public final class ErrorPages {

    public static final String CONTENT_TYPE = "text/html;charset=UTF-8";

    /** A page may need a session, a user and a template, which is too much to spend on every refusal of a surge. */
    private static final int MOST_AT_ONCE_FOR_REFUSALS = 8;

    /** A page may read from the very database that held its request up. */
    private static final long BUDGET_NANOS = 2_000 * Nanos.MILLISECOND;

    /** How {@code HttpURLConnection} begins its header on older JDKs when the program sets none. */
    private static final String JDK_DEFAULT = "text/html, image/gif, image/jpeg";

    private final BudgetRuntime runtime;
    private final Semaphore forRefusals = new Semaphore(MOST_AT_ONCE_FOR_REFUSALS);

    public ErrorPages(BudgetRuntime runtime) {
        this.runtime = runtime;
    }

    /** Whether a caller with this {@code Accept} header names HTML, and prefers it to any JSON that it names. */
    public static boolean areWantedBy(@Nullable String accept) {
        if (accept == null || !accept.contains(MediaType.TEXT_HTML_VALUE) || accept.startsWith(JDK_DEFAULT)) {
            return false;
        }
        try {
            List<MediaType> types = MediaType.parseMediaTypes(accept);
            return quality(types, MediaType.TEXT_HTML::equalsTypeAndSubtype)
                    > quality(types, type -> type.getSubtype().endsWith("json"));
        } catch (InvalidMediaTypeException malformed) {
            return false;
        }
    }

    private static double quality(List<MediaType> types, Predicate<MediaType> kind) {
        return types.stream()
                .filter(kind)
                .mapToDouble(MediaType::getQualityValue)
                .max()
                .orElse(0);
    }

    /** The page for when the application's own cannot be had. */
    public static byte[] plain(Reply reply) {
        String heading = reply.status() + " " + reply.title();
        String page = "<!doctype html><html lang=\"en\"><title>" + heading + "</title><h1>" + heading + "</h1><p>"
                + reply.detail() + "</p></html>";
        return page.getBytes(StandardCharsets.UTF_8);
    }

    /**
     * The budget to render the application's page under, or null if the plain page must do. Call {@link #end} after.
     */
    public @Nullable Budget begin(Reply reply) {
        return !reply.turnedAway() || forRefusals.tryAcquire() ? runtime.jobBudget(BUDGET_NANOS) : null;
    }

    public void end(Reply reply) {
        if (reply.turnedAway()) {
            forRefusals.release();
        }
    }
}
