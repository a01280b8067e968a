package io.github.deadline.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/** Runs a test method under a deadline that starts with it. The annotation nearest to the method counts. */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@ExtendWith(DeadlineExtension.class)
public @interface TestBudget {

    /** The budget, written as in a property: {@code 200ms}, {@code 2s}. {@code 0} is already spent. */
    String value();
}
