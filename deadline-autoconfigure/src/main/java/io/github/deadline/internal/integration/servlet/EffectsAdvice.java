package io.github.deadline.internal.integration.servlet;

import io.github.deadline.internal.policy.inbound.InboundRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopInfrastructureBean;
import org.springframework.core.MethodParameter;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.http.server.ServletServerHttpRequest;
import org.springframework.http.server.ServletServerHttpResponse;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyAdvice;

/**
 * Tells the caller that an unsafe handler wrote nothing, in the last moment between its return and its reply. It is
 * marked as infrastructure, since applications have aspects on every controller advice.
 */
@ControllerAdvice
public final class EffectsAdvice implements ResponseBodyAdvice<Object>, AopInfrastructureBean {

    @Override
    public boolean supports(MethodParameter returnType, Class<? extends HttpMessageConverter<?>> converterType) {
        return true;
    }

    @Override
    public @Nullable Object beforeBodyWrite(
            @Nullable Object body,
            MethodParameter returnType,
            MediaType contentType,
            Class<? extends HttpMessageConverter<?>> converterType,
            ServerHttpRequest request,
            ServerHttpResponse response) {
        if (request instanceof ServletServerHttpRequest call && response instanceof ServletServerHttpResponse reply) {
            InboundRequest inbound = DeadlineFilter.inbound(call.getServletRequest());
            if (inbound != null) {
                AdvisingResponse.adviseEffects(inbound, reply.getServletResponse());
            }
        }
        return body;
    }
}
