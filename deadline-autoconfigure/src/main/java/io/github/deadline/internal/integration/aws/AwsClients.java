package io.github.deadline.internal.integration.aws;

import io.github.deadline.internal.support.instrument.UntouchableBeans;
import io.github.deadline.spi.Integration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import software.amazon.awssdk.core.SdkClient;

/** Switches the interceptor on while the application runs, and reports the client beans. */
final class AwsClients implements BeanPostProcessor, SmartInitializingSingleton, DisposableBean {

    private final Integration aws;
    private final List<SdkClient> excluded = new CopyOnWriteArrayList<>();
    private Runnable removal = () -> {};

    AwsClients(Integration aws) {
        this.aws = aws;
        aws.seesWritesOf("AWS");
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof SdkClient client) || UntouchableBeans.include(bean)) {
            return bean;
        }
        if (aws.covers(name)) {
            aws.reportPartial(
                    name,
                    "The SDK cannot abort a call, so only a safe request's blocking reads end with the budget",
                    "Set the client's apiCallTimeout as a backstop, and accept the bean in assertNoGaps");
        } else {
            excluded.add(client);
        }
        return bean;
    }

    /** No sooner, since a call would make the starter's beans while others are still being made. */
    @Override
    public void afterSingletonsInstantiated() {
        if (aws.isEnabled()) {
            removal = RunningApplications.add(new RunningApplications.Application(aws, excluded));
        }
    }

    @Override
    public void destroy() {
        removal.run();
    }
}
