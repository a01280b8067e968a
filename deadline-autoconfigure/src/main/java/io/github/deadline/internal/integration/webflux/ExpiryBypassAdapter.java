package io.github.deadline.internal.integration.webflux;

import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.internal.support.instrument.PrivateField;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.core.MethodParameter;
import org.springframework.core.Ordered;
import org.springframework.util.ClassUtils;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.DispatchExceptionHandler;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.HandlerResultHandler;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.Scannable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;

/** Runs controllers through WebFlux's own adapter, but takes an expiry past their catch-all handlers to the filter. */
public final class ExpiryBypassAdapter
        implements HandlerAdapter, DispatchExceptionHandler, HandlerResultHandler, Ordered {

    /** No other result handler takes an interest in it. */
    private static final MethodParameter VOID = new MethodParameter(ClassUtils.getMethod(Runnable.class, "run"), -1);

    private final Supplier<RequestMappingHandlerAdapter> controllers;

    public ExpiryBypassAdapter(Supplier<RequestMappingHandlerAdapter> controllers) {
        this.controllers = controllers;
    }

    /** Just ahead of WebFlux's adapters and its view resolution, which come last. */
    @Override
    public int getOrder() {
        return Ordered.LOWEST_PRECEDENCE - 1;
    }

    @Override
    public boolean supports(Object handler) {
        return handler instanceof HandlerMethod;
    }

    @Override
    public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
        Mono<HandlerResult> result = controllers.get().handle(exchange, handler);
        InboundRequest inbound = DeadlineWebFilter.inbound(exchange);
        return inbound == null
                ? result
                : bypassThrown(result, inbound).map(returned -> bypassSignalled(returned, inbound));
    }

    /** WebFlux offers the failures of functional routes to each adapter in turn, and its own asks the catch-alls. */
    @Override
    public Mono<HandlerResult> handleError(ServerWebExchange exchange, Throwable failure) {
        InboundRequest inbound = DeadlineWebFilter.inbound(exchange);
        return inbound == null || inbound.expiryBehind(failure) == null
                ? Mono.error(failure)
                : Mono.just(smuggle(failure));
    }

    @Override
    public boolean supports(HandlerResult result) {
        return result.getHandler() instanceof Smuggled;
    }

    @Override
    public Mono<Void> handleResult(ServerWebExchange exchange, HandlerResult result) {
        return Mono.error(((Smuggled) result.getHandler()).failure());
    }

    /**
     * For a method that throws. WebFlux's adapter has no hook between it and the exception handlers, so the operator
     * that calls those is made anew, beneath the scheduler of a blocking method and Reactor's debug wrappers.
     */
    @SuppressWarnings("unchecked") // These operators keep their source's type.
    private static Mono<HandlerResult> bypassThrown(Mono<HandlerResult> call, InboundRequest inbound) {
        Scannable operator = Scannable.from(call);
        if (!(operator.scanUnsafe(Scannable.Attr.PARENT) instanceof Mono<?> parent)) {
            return call;
        }
        Mono<HandlerResult> source = (Mono<HandlerResult>) parent;
        Function<Throwable, Mono<HandlerResult>> application = PrivateField.REACTOR_RESUME.read(call, Function.class);
        if (application != null) {
            return source.onErrorResume(failure ->
                    inbound.expiryBehind(failure) != null ? Mono.just(smuggle(failure)) : application.apply(failure));
        }
        if (operator.scanUnsafe(Scannable.Attr.RUN_ON) instanceof Scheduler blocking) {
            return bypassThrown(source, inbound).subscribeOn(blocking);
        }
        return call.getClass().getName().endsWith(".MonoOnAssembly") ? bypassThrown(source, inbound) : call;
    }

    /** For a method whose publisher fails. */
    private static HandlerResult bypassSignalled(HandlerResult result, InboundRequest inbound) {
        DispatchExceptionHandler application = result.getExceptionHandler();
        return application == null
                ? result
                : result.setExceptionHandler((failed, failure) -> inbound.expiryBehind(failure) != null
                        ? Mono.error(failure)
                        : application.handleError(failed, failure));
    }

    /** Passed on as a result, a failure meets no more exception handlers on its way to the filters. */
    private static HandlerResult smuggle(Throwable failure) {
        return new HandlerResult(new Smuggled(failure), null, VOID);
    }

    private record Smuggled(Throwable failure) {}
}
