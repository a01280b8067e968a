package io.github.deadline.internal.springretry;

import java.util.Objects;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.retry.RetryContext;
import org.springframework.retry.backoff.BackOffContext;
import org.springframework.retry.backoff.BackOffPolicy;
import org.springframework.retry.backoff.Sleeper;
import org.springframework.retry.backoff.SleepingBackOffPolicy;
import org.springframework.retry.support.RetryTemplate;

/** Binds {@code RetryTemplate} beans. Neither a template's back-off policy nor that policy's sleeper has a getter. */
public final class RetryTemplatePostProcessor implements BeanPostProcessor {

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof RetryTemplate template
                && new DirectFieldAccessor(template).getPropertyValue("backOffPolicy") instanceof BackOffPolicy policy
                && !(policy instanceof Vetoing)) {
            template.registerListener(new AttemptListener());
            template.setBackOffPolicy(vetoing(policy));
        }
        return bean;
    }

    private static BackOffPolicy vetoing(BackOffPolicy policy) {
        DirectFieldAccessor fields = new DirectFieldAccessor(policy);
        if (policy instanceof SleepingBackOffPolicy<?> sleeping && fields.isReadableProperty("sleeper")) {
            Sleeper own = (Sleeper) Objects.requireNonNull(fields.getPropertyValue("sleeper"));
            return new Vetoing(sleeping.withSleeper(new VetoingSleeper(own)), true);
        }
        return new Vetoing(policy, false);
    }

    /** Where the policy does not ask {@code whenSleeping}, the length of its wait is unknown and taken as none. */
    private record Vetoing(BackOffPolicy policy, boolean whenSleeping) implements BackOffPolicy {

        @Override
        public BackOffContext start(RetryContext context) {
            return policy.start(context);
        }

        @Override
        public void backOff(BackOffContext context) {
            if (whenSleeping || VetoingSleeper.permit(0)) {
                policy.backOff(context);
            }
        }
    }
}
