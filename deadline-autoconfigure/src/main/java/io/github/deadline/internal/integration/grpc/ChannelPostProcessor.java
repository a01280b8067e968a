package io.github.deadline.internal.integration.grpc;

import io.github.deadline.internal.support.instrument.UntouchableBeans;
import io.github.deadline.spi.Integration;
import io.grpc.Channel;
import io.grpc.ClientInterceptor;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.stub.AbstractStub;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Intercepts the channels and stubs that are beans, however they were made. */
final class ChannelPostProcessor implements BeanPostProcessor {

    /** The name under which coverage lists gRPC's clients while their writes are not seen. */
    static final String CLIENT = "gRPC";

    private final Integration grpc;
    private final ClientInterceptor interceptor;

    ChannelPostProcessor(Integration grpc) {
        this.grpc = grpc;
        this.interceptor = new BudgetClientInterceptor(grpc, true);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof Channel || bean instanceof AbstractStub)
                || UntouchableBeans.include(bean)
                || !grpc.covers(name)) {
            return bean;
        }
        if (bean instanceof Channel && !bean.getClass().getName().startsWith("io.grpc.")) {
            grpc.reportGap(
                    name,
                    "It is a channel of a class that may be injected as such",
                    "Make the channel that it wraps a bean, or take that from a GrpcChannelFactory");
            return bean;
        }
        grpc.seesWritesOf(CLIENT);
        if (bean instanceof AbstractStub<?> stub) {
            return stub.withInterceptors(interceptor);
        }
        return bean instanceof ManagedChannel channel
                ? new InterceptedChannel(channel, interceptor)
                : ClientInterceptors.intercept((Channel) bean, interceptor);
    }
}
