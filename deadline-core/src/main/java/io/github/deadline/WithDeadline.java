package io.github.deadline;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a bean's method within a budget. It tightens the caller's deadline, or opens one for a job or a listener. For a
 * method that returns a {@code Mono} or {@code Flux}, the budget starts with each subscription.
 *
 * <p>Like {@code @Transactional}, it works through a proxy, so it does not apply to a call from the same bean.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface WithDeadline {

    /** The budget, such as {@code 500ms}, {@code PT2S} or <code>${reports.budget:30s}</code>. */
    String value();
}
