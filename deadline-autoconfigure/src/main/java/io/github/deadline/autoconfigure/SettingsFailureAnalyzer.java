package io.github.deadline.autoconfigure;

import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/**
 * Reports a setting that binds but cannot work, whose message would otherwise lie under a chain of failed beans. The
 * starter's checks are known by the key that they quote.
 */
@Order(Ordered.HIGHEST_PRECEDENCE) // Boot would report a missing DataSource without saying which setting needs it.
final class SettingsFailureAnalyzer implements FailureAnalyzer {

    /** Not their subclasses: Spring's failure to resolve a placeholder is one, and may quote a key too. */
    private static final Set<Class<?>> CHECKS = Set.of(IllegalArgumentException.class, IllegalStateException.class);

    private static final Pattern QUOTED_KEY = Pattern.compile("'deadline[.']");

    @Override
    public @Nullable FailureAnalysis analyze(Throwable failure) {
        FailureAnalysis innermost = null;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String message = String.valueOf(cause.getMessage());
            if (CHECKS.contains(cause.getClass()) && QUOTED_KEY.matcher(message).find()) {
                innermost = new FailureAnalysis(message, "Correct the setting, or add what it needs.", cause);
            }
        }
        return innermost;
    }
}
