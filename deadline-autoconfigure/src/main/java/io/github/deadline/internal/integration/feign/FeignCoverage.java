package io.github.deadline.internal.integration.feign;

import feign.Client;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.support.instrument.Switches;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cloud.openfeign.FeignClientFactory;
import org.springframework.cloud.openfeign.FeignClientFactoryBean;

/** Reports each OpenFeign client as it is built. A capability cannot, because it is not told whose it is. */
public final class FeignCoverage implements BeanPostProcessor {

    private static final Coverage ISOLATED = Coverage.notCovered(
            Coverage.Kind.CLIENT,
            "It does not inherit the application's Feign configuration",
            "Let its FeignClientConfigurer inherit the parent configuration");

    private final BeanFactory beans;

    public FeignCoverage(BeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof FeignClientFactoryBean factory) {
            factory.addCustomizer(builder -> {
                FeignCapability.building(beanName);
                Switches switches = beans.getBean(Switches.class);
                if (switches.admits("feign", beanName, Coverage.Kind.CLIENT)) {
                    switches.report(beanName, coverage(factory));
                }
            });
        } else {
            FeignCapability.built(beanName);
        }
        return bean;
    }

    private Coverage coverage(FeignClientFactoryBean factory) {
        if (!factory.isInheritParentContext()) {
            return ISOLATED;
        }
        Client client = beans.getBean(FeignClientFactory.class).getInstance(factory.getContextId(), Client.class);
        return beans.getBean(FeignCapability.class).coverage(client);
    }
}
