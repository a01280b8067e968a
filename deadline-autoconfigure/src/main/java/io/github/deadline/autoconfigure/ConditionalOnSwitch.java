package io.github.deadline.autoconfigure;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.autoconfigure.condition.ConditionMessage;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Reads a flag as the settings' binder does. Boot's own condition takes anything but the word {@code true} for off, so
 * {@code yes}, {@code 1} or a typing error would remove the starter in silence.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@Conditional(ConditionalOnSwitch.IsOn.class)
@interface ConditionalOnSwitch {

    String name();

    boolean byDefault();

    final class IsOn extends SpringBootCondition {

        @Override
        public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
            MergedAnnotation<?> flag = metadata.getAnnotations().get(ConditionalOnSwitch.class);
            String name = flag.getString("name");
            boolean on = Binder.get(context.getEnvironment())
                    .bind(name, Boolean.class)
                    .orElse(flag.getBoolean("byDefault"));
            return new ConditionOutcome(on, ConditionMessage.of(name + " is " + on));
        }
    }
}
