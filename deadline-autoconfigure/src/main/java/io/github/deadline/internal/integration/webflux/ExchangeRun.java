package io.github.deadline.internal.integration.webflux;

import static io.github.deadline.internal.policy.inbound.InboundRequest.CALLER_LEFT;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.internal.time.Clock;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import org.springframework.http.HttpHeaders;
import org.springframework.web.ErrorResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.DisconnectedClientHelper;
import reactor.core.CoreSubscriber;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * Follows one exchange's chain until it completes, fails, falls due or loses its caller, whichever comes first. It is a
 * subscriber of its own because the same in operators takes seven, and each costs every request.
 */
final class ExchangeRun implements CoreSubscriber<Void> {

    private static final Log LOG = LogFactory.getLog(ExchangeRun.class);

    /** For work that goes on without its caller. Nothing else would end a wait that the starter cannot see. */
    private static final long LONGEST_ALONE_NANOS = TimeUnit.MINUTES.toNanos(1);

    private static final Subscription ENDED = Operators.cancelledSubscription();

    private final ExchangeCall call;
    private final InboundRequest inbound;
    private final ExchangeReplies replies;
    private final MonoSink<Void> server;
    private final boolean secured;

    /** Whoever sets it to {@link #ENDED} decides what becomes of the exchange. */
    private final AtomicReference<@Nullable Subscription> chain = new AtomicReference<>();

    private final AtomicBoolean finished = new AtomicBoolean();
    private final Disposable.Composite pending = Disposables.composite();
    private volatile boolean callerLeft;

    /** Not volatile: it is settled before the chain is subscribed to. */
    private Context context;

    /** Null unless this run may cut the chain. It too is settled before that. */
    private @Nullable GuardedResponse guard;

    ExchangeRun(
            ExchangeCall call,
            InboundRequest inbound,
            ExchangeReplies replies,
            MonoSink<Void> server,
            boolean secured) {
        this.call = call;
        this.inbound = inbound;
        this.replies = replies;
        this.server = server;
        this.secured = secured;
        this.context = Context.of(call.context());
    }

    /** The alarm comes last, so an answer given on the spot arms none. */
    void start(WebFilter next, WebFilterChain rest) {
        try {
            Mono<Void> work = admit(next, rest);
            if (Hooks.isAutomaticContextPropagationEnabled()) {
                // Only the operator puts the budget on the thread too.
                work = work.contextWrite(this::withBudget);
            } else {
                context = withBudget(context);
            }
            work.subscribe(this);
        } catch (RuntimeException | Error fatal) {
            // Reactor throws what it takes for fatal, such as a LinkageError, and no signal follows.
            cancelChain();
            finish(500);
            throw fatal;
        }
        if (!finished.get()) {
            server.onCancel(this::cancelled);
            if (!secured) {
                inbound.whenDue(ReactiveBudgets::offTheTimer, this::cut);
            }
        }
    }

    @Override
    public Context currentContext() {
        return context;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        if (chain.compareAndSet(null, subscription)) {
            subscription.request(Long.MAX_VALUE);
        } else {
            subscription.cancel();
        }
    }

    @Override
    public void onNext(Void nothing) {}

    @Override
    public void onComplete() {
        if ((guard == null || guard.takeForChain()) && chain.getAndSet(ENDED) != ENDED) {
            completed();
        }
    }

    @Override
    public void onError(Throwable failure) {
        if (chain.getAndSet(ENDED) != ENDED) {
            answer(failure);
        } else {
            // As a blocking task does when the cancellation interrupts it. WebFlux alone logs no error for that.
            LOG.debug("Work failed after it was cancelled", failure);
        }
    }

    private Mono<Void> admit(WebFilter next, WebFilterChain rest) {
        try {
            inbound.admit();
            if (inbound.callerAsksEffects()) {
                call.exchange().getResponse().beforeCommit(() -> Mono.fromRunnable(this::adviseEffects));
            }
            ServerWebExchange exchange = inbound.mayOutliveCaller()
                    ? LostBodyExchange.of(call.exchange(), () -> callerLeft)
                    : call.exchange();
            if (secured) {
                return next.filter(exchange, rest);
            }
            WebFilterChain handler = admitted -> {
                inbound.enterHandler();
                return rest.filter(admitted);
            };
            if (inbound.handling() == null) {
                return next.filter(exchange, handler);
            }
            guard = GuardedResponse.of(call.exchange().getResponse());
            return next.filter(exchange.mutate().response(guard).build(), handler);
        } catch (RuntimeException refusal) {
            return Mono.error(refusal);
        }
    }

    /** A body of unknown length may still be in the making, by code that goes on to write. */
    private void adviseEffects() {
        HttpHeaders headers = call.exchange().getResponse().getHeaders();
        String given = headers.getFirst(DeadlineHeaders.EFFECTS);
        boolean whole = headers.getContentLength() >= 0 || chain.get() == ENDED;
        String effects = whole || given != null ? inbound.effectsFor(given) : null;
        if (effects != null) {
            headers.set(DeadlineHeaders.EFFECTS, effects);
        }
    }

    private Context withBudget(Context outer) {
        Budget budget = inbound.budgetAtEntrance(secured);
        Step handling = inbound.handling();
        return handling == null ? ReactiveBudgets.with(outer, budget) : new HandlingContext(outer, budget, handling);
    }

    private void cut(Step step) {
        if (guard != null && guard.takeForStarter() && cancelChain()) {
            answer(step.expired(null));
        }
    }

    private boolean cancelChain() {
        Subscription running = chain.getAndSet(ENDED);
        if (running != null) {
            running.cancel();
        }
        return running != ENDED;
    }

    private void answer(Throwable failure) {
        untilFinished(Mono.defer(() -> replies.answer(call.exchange(), inbound, failure))
                .contextWrite(this::withBudget)
                .subscribe(null, this::failed, this::completed, Context.of(call.context())));
    }

    /** A caller hangs up when its own deadline passes. Cancelling the chain then could fall between two writes. */
    private void cancelled() {
        if (inbound.isAwaitedUnderDeadline()) {
            callerLeft = true;
            inbound.abandon();
        }
        if (callerLeft && inbound.mayBeWriting()) {
            Clock.Alarm limit = ReactiveBudgets.after(inbound.clock(), LONGEST_ALONE_NANOS, this::stop);
            untilFinished(limit::cancel);
        } else {
            stop();
        }
    }

    private void stop() {
        cancelChain();
        boolean answered = call.exchange().getResponse().isCommitted();
        if (!answered) {
            // Finishing alone would free the work that the caller left behind from its deadline.
            inbound.abandon();
        }
        finish(answered ? call.status() : CALLER_LEFT);
    }

    private void completed() {
        server.success();
        finish(call.status());
    }

    private void failed(Throwable failure) {
        if (!callerLeft) {
            server.error(failure);
        } else if (!DisconnectedClientHelper.isClientDisconnectedException(failure)) {
            LOG.warn(inbound.route() + " failed after its caller had left", failure);
        }
        finish(failure instanceof ErrorResponse error ? error.getStatusCode().value() : 500);
    }

    private void untilFinished(Disposable work) {
        if (!pending.add(work)) {
            work.dispose();
        }
    }

    private void finish(int status) {
        if (finished.compareAndSet(false, true)) {
            pending.dispose();
            inbound.finish(callerLeft ? CALLER_LEFT : status);
        }
    }
}
