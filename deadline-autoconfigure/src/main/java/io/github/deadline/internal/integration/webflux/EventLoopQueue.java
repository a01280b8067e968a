package io.github.deadline.internal.integration.webflux;

import io.github.deadline.internal.time.Clock;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.util.ClassUtils;
import reactor.core.scheduler.Schedulers;
import reactor.netty.Connection;

/**
 * Tells how long a request has waited for its event loop. A loop reads all connections that are ready, one after
 * another, and only then runs its tasks. So a request that is read before a task has had its turn was already there
 * when that task was submitted.
 */
final class EventLoopQueue {

    private static final boolean REACTOR_NETTY =
            ClassUtils.isPresent("reactor.netty.http.server.HttpServerRequest", EventLoopQueue.class.getClassLoader());

    @SuppressWarnings("ThreadLocalUsage") // One for each application, since each has a clock of its own.
    private final ThreadLocal<@Nullable Pass> passes = new ThreadLocal<>();

    private final Clock clock;

    /** One loop's way through its ready connections. Only the loop's thread touches it. */
    private static final class Pass implements Runnable {

        private final Executor loop;
        private @Nullable Long startedAt;

        Pass(Executor loop) {
            this.loop = loop;
        }

        @Override
        public void run() {
            startedAt = null;
        }
    }

    EventLoopQueue(Clock clock) {
        this.clock = clock;
    }

    /** The latest moment at which the request can have arrived, or null if that is now or is not known. */
    @Nullable
    Long arrivalOf(ServerHttpRequest request) {
        Pass pass = REACTOR_NETTY ? passOf(request) : null;
        if (pass == null) {
            return null;
        }
        Long startedAt = pass.startedAt;
        if (startedAt == null) {
            pass.loop.execute(pass);
            pass.startedAt = clock.nanoTime();
        }
        return startedAt;
    }

    private @Nullable Pass passOf(ServerHttpRequest request) {
        Pass pass = passes.get();
        if (pass == null && Schedulers.isInNonBlockingThread()) {
            Executor loop = ReactorNetty.currentLoop(request);
            pass = loop == null ? null : new Pass(loop);
            passes.set(pass);
        }
        return pass;
    }

    /** A class of its own, so that it loads only where Reactor Netty does. */
    private static final class ReactorNetty {

        static @Nullable Executor currentLoop(ServerHttpRequest request) {
            try {
                return ServerHttpRequestDecorator.<Object>getNativeRequest(request) instanceof Connection connection
                                && connection.channel().eventLoop().inEventLoop()
                        ? connection.channel().eventLoop()
                        : null;
            } catch (IllegalArgumentException | IllegalStateException mock) {
                return null;
            }
        }
    }
}
