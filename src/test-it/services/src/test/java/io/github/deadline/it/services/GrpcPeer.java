package io.github.deadline.it.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A plain grpc-java server that knows nothing of the starter, and the methods that both sides use. */
final class GrpcPeer {

    static final MethodDescriptor<String, String> READ = method("Stock/Read", true);
    static final MethodDescriptor<String, String> SEARCH = method("Stock/Search", false);
    static final MethodDescriptor<String, String> WRITE = method("Stock/Write", false);

    private final Server server;

    GrpcPeer() throws IOException {
        ServerServiceDefinition.Builder stock = ServerServiceDefinition.builder("Stock");
        Stream.of(READ, SEARCH, WRITE)
                .forEach(method -> stock.addMethod(method, ServerCalls.asyncUnaryCall(GrpcPeer::serve)));
        GrpcStreams.addTo(stock);
        server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .addService(stock.build())
                .build()
                .start();
    }

    static MethodDescriptor<String, String> method(String name, boolean safe) {
        return MethodDescriptor.newBuilder(new Text(), new Text())
                .setFullMethodName(name)
                .setType(MethodDescriptor.MethodType.UNARY)
                .setSafe(safe)
                .build();
    }

    String target() {
        return "127.0.0.1:" + server.getPort();
    }

    private static void serve(String request, StreamObserver<String> reply) {
        Job job = Job.in(request);
        Deadline deadline = Context.current().getDeadline();
        if (deadline != null && deadline.timeRemaining(TimeUnit.SECONDS) < 5) {
            job.note("had a short deadline");
        }
        job.note("began");
        CompletableFuture<String> end = new CompletableFuture<>();
        Context.current().addListener(context -> end.complete("abandoned"), Runnable::run);
        job.note(end.completeOnTimeout("done", job.millis(), TimeUnit.MILLISECONDS)
                .join());
        Job.awaitRelease();
        reply.onNext("ok");
        reply.onCompleted();
    }

    private record Text() implements MethodDescriptor.Marshaller<String> {

        @Override
        public InputStream stream(String text) {
            return new ByteArrayInputStream(text.getBytes(UTF_8));
        }

        @Override
        public String parse(InputStream stream) {
            try {
                return new String(stream.readAllBytes(), UTF_8);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }
}
