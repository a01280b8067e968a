package io.github.deadline.internal.springretry;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.instrument.Switches;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.retry.RetryContext;
import org.springframework.retry.backoff.BackOffContext;
import org.springframework.retry.backoff.BackOffPolicy;
import org.springframework.retry.backoff.Sleeper;
import org.springframework.retry.support.RetryTemplate;

/** Binds {@code RetryTemplate} beans. Neither a template's back-off policy nor that policy's sleeper has a getter. */
public final class RetryTemplatePostProcessor implements BeanPostProcessor {

    private static final String SLEEPER = "sleeper";

    private final Switches switches;

    public RetryTemplatePostProcessor(Switches switches) {
        this.switches = switches;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof RetryTemplate template
                && switches.admits("spring-retry", name, Coverage.Kind.RETRY)
                && new DirectFieldAccessor(template).getPropertyValue("backOffPolicy") instanceof BackOffPolicy policy
                && !(policy instanceof Vetoing)) {
            template.registerListener(new AttemptListener());
            template.setBackOffPolicy(vetoing(policy));
        }
        return bean;
    }

    private static BackOffPolicy vetoing(BackOffPolicy policy) {
        DirectFieldAccessor fields = new DirectFieldAccessor(policy);
        if (!fields.isReadableProperty(SLEEPER) || !(fields.getPropertyValue(SLEEPER) instanceof Sleeper own)) {
            return new Vetoing(policy, false);
        }
        // In place: withSleeper would copy the policy without its subclass, and later changes would miss the copy.
        fields.setPropertyValue(SLEEPER, own instanceof VetoingSleeper ? own : new VetoingSleeper(own));
        return new Vetoing(policy, true);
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
