package io.github.deadline.internal.integration.grpc;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Integrations;
import io.grpc.BindableService;
import io.grpc.ClientInterceptor;
import io.grpc.ManagedChannelBuilder;
import io.grpc.ServerInterceptor;
import io.grpc.stub.AbstractStub;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Fallback;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.grpc.client.GlobalClientInterceptor;
import org.springframework.grpc.client.GrpcChannelBuilderCustomizer;
import org.springframework.grpc.server.GlobalServerInterceptor;

/** Covers gRPC. Spring gRPC applies both interceptors by itself, and a hand-built server can be given one. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnClass({BindableService.class, AbstractStub.class})
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class DeadlineGrpcAutoConfiguration {

    private static final String NAME = "grpc";

    @Bean
    static ChannelPostProcessor deadlineGrpcChannels(Integrations deadlineIntegrations) {
        return new ChannelPostProcessor(deadlineIntegrations.named(NAME));
    }

    /** The innermost, so that it comes after authentication and is the first to see the handler's exception. */
    @Bean
    @Fallback
    @GlobalServerInterceptor
    @Order(Ordered.LOWEST_PRECEDENCE)
    ServerInterceptor deadlineGrpcServerInterceptor(Integrations integrations) {
        Integration grpc = integrations.named(NAME);
        return new BudgetServerInterceptor(grpc, grpc.isEnabled());
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(GrpcChannelBuilderCustomizer.class)
    static class SpringGrpc {

        @Bean
        @Fallback
        @GlobalClientInterceptor
        @Order(Ordered.LOWEST_PRECEDENCE)
        ClientInterceptor deadlineGrpcClientInterceptor(Integrations integrations) {
            Integration grpc = integrations.named(NAME);
            return new BudgetClientInterceptor(grpc, grpc.isEnabled());
        }

        /** A factory that has made no channel says nothing of how the application makes its own. */
        @Bean
        <T extends ManagedChannelBuilder<T>> GrpcChannelBuilderCustomizer<T> deadlineGrpcFactoryUse(
                Integrations integrations) {
            Integration grpc = integrations.named(NAME);
            return (target, builder) -> grpc.seesWritesOf(ChannelPostProcessor.CLIENT);
        }
    }
}
