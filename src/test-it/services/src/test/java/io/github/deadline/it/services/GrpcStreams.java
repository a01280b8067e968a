package io.github.deadline.it.services;

import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.ServerServiceDefinition;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The peer's streaming methods. A job's time passes before the first reply. */
final class GrpcStreams {

    static final List<String> MESSAGES = List.of("one", "two", "three");

    static final MethodDescriptor<String, String> WATCH = method("Stock/Watch", true, MethodType.SERVER_STREAMING);

    /** Its first reply comes at once. */
    static final MethodDescriptor<String, String> FOLLOW = method("Stock/Follow", true, MethodType.SERVER_STREAMING);

    static final MethodDescriptor<String, String> DRAIN = method("Stock/Drain", false, MethodType.SERVER_STREAMING);
    static final MethodDescriptor<String, String> UPLOAD = method("Stock/Upload", false, MethodType.CLIENT_STREAMING);
    static final MethodDescriptor<String, String> CHAT = method("Stock/Chat", false, MethodType.BIDI_STREAMING);

    private GrpcStreams() {}

    static MethodDescriptor<String, String> method(String name, boolean safe, MethodType type) {
        return GrpcPeer.method(name, safe).toBuilder().setType(type).build();
    }

    static void addTo(ServerServiceDefinition.Builder stock) {
        stock.addMethod(WATCH, ServerCalls.asyncServerStreamingCall((job, replies) -> reply(job, replies, 0)))
                .addMethod(FOLLOW, ServerCalls.asyncServerStreamingCall((job, replies) -> reply(job, replies, 1)))
                .addMethod(DRAIN, ServerCalls.asyncServerStreamingCall((job, replies) -> reply(job, replies, 0)))
                .addMethod(UPLOAD, ServerCalls.asyncClientStreamingCall(GrpcStreams::count))
                .addMethod(CHAT, ServerCalls.asyncBidiStreamingCall(GrpcStreams::echo));
    }

    /** The job's time passes before the message that {@code slow} numbers. */
    private static void reply(String request, StreamObserver<String> replies, int slow) {
        Job job = Job.in(request);
        job.note("began");
        MESSAGES.subList(0, slow).forEach(replies::onNext);
        after(job, () -> {
            MESSAGES.subList(slow, MESSAGES.size()).forEach(replies::onNext);
            replies.onCompleted();
        });
    }

    private static StreamObserver<String> count(StreamObserver<String> reply) {
        return whole(requests -> {
            reply.onNext(Integer.toString(requests.size()));
            reply.onCompleted();
        });
    }

    private static StreamObserver<String> echo(StreamObserver<String> replies) {
        return whole(requests -> {
            requests.forEach(replies::onNext);
            replies.onCompleted();
        });
    }

    /** The first request names the job. */
    private static StreamObserver<String> whole(Consumer<List<String>> answer) {
        Received requests = new Received();
        requests.all.thenAccept(all -> {
            Job job = Job.in(all.get(0));
            job.note("began");
            after(job, () -> answer.accept(all.subList(1, all.size())));
        });
        return requests;
    }

    private static void after(Job job, Runnable task) {
        CompletableFuture.delayedExecutor(job.millis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(task);
    }

    /** Collects a stream. */
    static final class Received implements StreamObserver<String> {

        final CompletableFuture<List<String>> all = new CompletableFuture<>();
        private final List<String> soFar = new ArrayList<>();

        boolean isEmpty() {
            return soFar.isEmpty();
        }

        @Override
        public void onNext(String message) {
            soFar.add(message);
        }

        @Override
        public void onError(Throwable failure) {
            all.completeExceptionally(failure);
        }

        @Override
        public void onCompleted() {
            all.complete(soFar);
        }
    }
}
