package io.github.deadline.internal.webflux;

import io.github.deadline.internal.time.Clock;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.web.util.DisconnectedClientHelper;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/**
 * Lets a request that has written finish without its caller. A caller hangs up when its own deadline passes, and the
 * server then cancels the chain, which could fall between two writes.
 */
final class HangUpGuard {

    private static final Log LOG = LogFactory.getLog(HangUpGuard.class);

    /** Nothing else would end a wait that the starter cannot see. */
    private static final long LONGEST_ALONE_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final ExchangeCall call;
    private final MonoSink<Void> server;
    private final Disposable.Swap limit = Disposables.swap();

    private HangUpGuard(ExchangeCall call, MonoSink<Void> server) {
        this.call = call;
        this.server = server;
    }

    static Mono<Void> around(Mono<Void> chain, ExchangeCall call) {
        return Mono.create(server -> new HangUpGuard(call, server).run(chain));
    }

    private void run(Mono<Void> chain) {
        Disposable running = chain.subscribe(null, this::failed, this::completed, Context.of(server.contextView()));
        server.onCancel(() -> cancelled(running));
    }

    private void cancelled(Disposable running) {
        if (!call.goesOnAlone()) {
            running.dispose();
            return;
        }
        Clock clock = call.inbound().budget().request().runtime().clock();
        Clock.Alarm alarm = clock.arm(clock.nanoTime() + LONGEST_ALONE_NANOS, () -> {
            Disposable unused = Schedulers.parallel().schedule(running::dispose);
        });
        limit.update(alarm::cancel);
    }

    private void completed() {
        limit.dispose();
        server.success();
    }

    private void failed(Throwable failure) {
        limit.dispose();
        if (!call.hasCallerLeft()) {
            server.error(failure);
        } else if (!DisconnectedClientHelper.isClientDisconnectedException(failure)) {
            LOG.warn(call.inbound().budget().request().route() + " failed after its caller had left", failure);
        }
    }
}
