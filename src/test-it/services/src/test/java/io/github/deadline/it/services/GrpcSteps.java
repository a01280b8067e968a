package io.github.deadline.it.services;

import io.grpc.BindableService;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.grpc.client.GrpcChannelFactory;

/** The shop as a gRPC client and server. */
class GrpcSteps {

    static final MethodDescriptor<String, String> GET = GrpcPeer.method("Shop/Get", true);
    static final MethodDescriptor<String, String> GET_BY_DEFAULT = GrpcPeer.method("Shop/GetByDefault", true);
    static final MethodDescriptor<String, String> GET_LATER = GrpcPeer.method("Shop/GetLater", true);
    static final MethodDescriptor<String, String> PUT = GrpcPeer.method("Shop/Put", false);

    @Bean(destroyMethod = "shutdownNow")
    ManagedChannel handMadeChannel(@Value("${peer.grpc}") String target) {
        return ManagedChannelBuilder.forTarget(target).usePlaintext().build();
    }

    @Bean
    Shop.Steps grpcCalls(GrpcChannelFactory factory, ManagedChannel bean, @Value("${peer.grpc}") String target) {
        Channel channel = factory.createChannel("static://" + target);
        return new Shop.Steps(Map.of(
                "grpc-read", job -> call(channel, GrpcPeer.READ, CallOptions.DEFAULT, job),
                "grpc-bean-read", job -> call(bean, GrpcPeer.READ, within(60_000), job),
                "grpc-hasty-read", job -> call(channel, GrpcPeer.READ, within(200), job),
                "grpc-search", job -> call(channel, GrpcPeer.SEARCH, CallOptions.DEFAULT, job),
                "grpc-write", job -> call(channel, GrpcPeer.WRITE, CallOptions.DEFAULT, job),
                "grpc-future-read", job -> start(channel, GrpcPeer.READ, job).get(),
                "grpc-future-write", job -> start(channel, GrpcPeer.WRITE, job).get(),
                "grpc-read-beside-write",
                        job -> {
                            Future<String> read = start(channel, GrpcPeer.READ, job);
                            call(channel, GrpcPeer.WRITE, CallOptions.DEFAULT, Job.taking(0));
                            return read.get();
                        }));
    }

    @Bean
    BindableService shopService(ObjectProvider<Shop> shop, @Qualifier("applicationTaskExecutor") Executor executor) {
        ServerCalls.UnaryMethod<String, String> run = (script, reply) -> {
            reply.onNext(shop.getObject().run(script));
            reply.onCompleted();
        };
        ServerCalls.UnaryMethod<String, String> runLater = (script, reply) -> executor.execute(() -> {
            try {
                run.invoke(script, reply);
            } catch (RuntimeException failure) {
                reply.onError(failure);
            }
        });
        return () -> ServerServiceDefinition.builder("Shop")
                .addMethod(GET, ServerCalls.asyncUnaryCall(run))
                .addMethod(GET_BY_DEFAULT, ServerCalls.asyncUnaryCall(run))
                .addMethod(GET_LATER, ServerCalls.asyncUnaryCall(runLater))
                .addMethod(PUT, ServerCalls.asyncUnaryCall(run))
                .build();
    }

    private static CallOptions within(int millis) {
        return CallOptions.DEFAULT.withDeadlineAfter(millis, TimeUnit.MILLISECONDS);
    }

    private static String call(Channel channel, MethodDescriptor<String, String> method, CallOptions options, Job job) {
        return ClientCalls.blockingUnaryCall(channel, method, options, job.toString());
    }

    private static Future<String> start(Channel channel, MethodDescriptor<String, String> method, Job job) {
        return ClientCalls.futureUnaryCall(channel.newCall(method, CallOptions.DEFAULT), job.toString());
    }
}
