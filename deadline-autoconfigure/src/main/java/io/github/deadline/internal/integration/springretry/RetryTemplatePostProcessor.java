package io.github.deadline.internal.integration.springretry;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.policy.outbound.RetryScopes;
import io.github.deadline.internal.support.instrument.PrivateField;
import io.github.deadline.internal.support.instrument.Switches;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.retry.RetryContext;
import org.springframework.retry.annotation.RetryConfiguration;
import org.springframework.retry.backoff.BackOffContext;
import org.springframework.retry.backoff.BackOffPolicy;
import org.springframework.retry.backoff.Sleeper;
import org.springframework.retry.backoff.SleepingBackOffPolicy;
import org.springframework.retry.support.RetryTemplate;

/** Binds {@code RetryTemplate} beans. Neither a template's back-off policy nor that policy's sleeper has a getter. */
public final class RetryTemplatePostProcessor implements BeanPostProcessor {

    private static final PrivateField BACK_OFF = PrivateField.RETRY_BACK_OFF;
    private static final PrivateField SLEEPER = PrivateField.RETRY_SLEEPER;

    private final Switches switches;
    private final RetryScopes scopes;

    RetryTemplatePostProcessor(Switches switches, RetryScopes scopes) {
        this.scopes = scopes;
        this.switches = switches;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof RetryTemplate template
                && switches.admits("spring-retry", name, Coverage.Kind.RETRY)
                && switches.passes(
                        name,
                        PrivateField.probe(
                                Coverage.Kind.RETRY,
                                Coverage.Level.NOT_COVERED,
                                "its retries are not vetoed",
                                BACK_OFF))
                && BACK_OFF.read(template, Object.class) instanceof BackOffPolicy policy
                && !(policy instanceof Vetoing)) {
            if (hidesSleeper(policy)) {
                switches.report(
                        name,
                        SLEEPER.gap(Coverage.Kind.RETRY, Coverage.Level.PARTIAL, "a delay may outlast the budget"));
            }
            template.registerListener(new AttemptListener(scopes));
            template.setBackOffPolicy(vetoing(policy));
        }
        return bean;
    }

    /** Takes an excluded bean's {@code @Retryable} methods from under the veto. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        Advisors.forEach(bean, RetryConfiguration.class::isInstance, (proxy, advisor) -> {
            if (!switches.admits("spring-retry", name, Coverage.Kind.RETRY) && !proxy.isFrozen()) {
                AttemptListener.leaveOut(proxy);
            }
        });
        return bean;
    }

    /** An application's own policy need not have a sleeper, but one that Spring Retry declares must. */
    private static boolean hidesSleeper(BackOffPolicy policy) {
        return policy instanceof SleepingBackOffPolicy<?>
                && !SLEEPER.isIn(policy.getClass())
                && (!SLEEPER.exists() || policy.getClass().getPackageName().equals(Sleeper.class.getPackageName()));
    }

    private static BackOffPolicy vetoing(BackOffPolicy policy) {
        Sleeper own = SLEEPER.read(policy, Sleeper.class);
        if (own == null) {
            return new Vetoing(policy, false);
        }
        // In place: withSleeper would copy the policy without its subclass, and later changes would miss the copy.
        SLEEPER.write(policy, own instanceof VetoingSleeper ? own : new VetoingSleeper(own));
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
