package io.github.deadline.it.services;

import static io.github.deadline.it.services.GrpcStreams.MESSAGES;
import static io.grpc.MethodDescriptor.MethodType.BIDI_STREAMING;
import static io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING;

import io.grpc.BindableService;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.grpc.client.GrpcChannelFactory;

/** The shop as a client and a server of streams. A call fails if a message is missing. */
class GrpcStreamSteps {

    static final MethodDescriptor<String, String> LIST = GrpcStreams.method("Feed/List", true, SERVER_STREAMING);
    static final MethodDescriptor<String, String> LIST_LATER =
            GrpcStreams.method("Feed/ListLater", true, SERVER_STREAMING);
    static final MethodDescriptor<String, String> CONVERSE = GrpcStreams.method("Feed/Converse", true, BIDI_STREAMING);

    /** Each method replies at once, and then runs the request's steps twice and replies after each. */
    @Bean
    BindableService feedService(ObjectProvider<Shop> shop, @Qualifier("applicationTaskExecutor") Executor executor) {
        ServerCalls.ServerStreamingMethod<String, String> list = (script, replies) -> {
            try {
                replies.onNext("first");
                replies.onNext(shop.getObject().run(script));
                replies.onNext(shop.getObject().run(script));
                replies.onCompleted();
            } catch (RuntimeException failure) {
                replies.onError(failure);
            }
        };
        ServerCalls.ServerStreamingMethod<String, String> listLater =
                (script, replies) -> executor.execute(() -> list.invoke(script, replies));
        ServerCalls.BidiStreamingMethod<String, String> converse = replies -> {
            GrpcStreams.Received requests = new GrpcStreams.Received();
            requests.all.thenAccept(all -> list.invoke(all.get(0), replies));
            return requests;
        };
        return () -> ServerServiceDefinition.builder("Feed")
                .addMethod(LIST, ServerCalls.asyncServerStreamingCall(list))
                .addMethod(LIST_LATER, ServerCalls.asyncServerStreamingCall(listLater))
                .addMethod(CONVERSE, ServerCalls.asyncBidiStreamingCall(converse))
                .build();
    }

    @Bean
    Shop.Steps streamingCalls(GrpcChannelFactory factory, @Value("${peer.grpc}") String target) {
        Channel channel = factory.createChannel("static://" + target);
        return new Shop.Steps(Map.of(
                "grpc-watch", job -> expect(MESSAGES, iterate(channel, GrpcStreams.WATCH, job)),
                "grpc-follow", job -> expect(MESSAGES, iterate(channel, GrpcStreams.FOLLOW, job)),
                "grpc-observe", job -> expect(MESSAGES, observe(channel, GrpcStreams.FOLLOW, job)),
                "grpc-drain", job -> expect(MESSAGES, iterate(channel, GrpcStreams.DRAIN, job)),
                "grpc-upload", job -> expect(List.of("3"), send(channel, GrpcStreams.UPLOAD, job)),
                "grpc-chat", job -> expect(MESSAGES, send(channel, GrpcStreams.CHAT, job))));
    }

    private static List<String> iterate(Channel channel, MethodDescriptor<String, String> method, Job job) {
        List<String> replies = new ArrayList<>();
        ClientCalls.blockingServerStreamingCall(channel, method, CallOptions.DEFAULT, job.toString())
                .forEachRemaining(replies::add);
        return replies;
    }

    private static List<String> observe(Channel channel, MethodDescriptor<String, String> method, Job job) {
        GrpcStreams.Received replies = new GrpcStreams.Received();
        ClientCalls.asyncServerStreamingCall(channel.newCall(method, CallOptions.DEFAULT), job.toString(), replies);
        return replies.all.join();
    }

    private static List<String> send(Channel channel, MethodDescriptor<String, String> method, Job job) {
        GrpcStreams.Received replies = new GrpcStreams.Received();
        StreamObserver<String> requests =
                ClientCalls.asyncBidiStreamingCall(channel.newCall(method, CallOptions.DEFAULT), replies);
        requests.onNext(job.toString());
        MESSAGES.forEach(requests::onNext);
        requests.onCompleted();
        return replies.all.join();
    }

    private static List<String> expect(List<String> expected, List<String> replies) {
        if (!replies.equals(expected)) {
            throw new IllegalStateException("The replies were " + replies);
        }
        return replies;
    }
}
