package io.github.deadline.internal.integration.executor;

import io.github.deadline.internal.budget.ThreadScope;
import java.lang.reflect.Method;
import org.springframework.core.CoroutinesUtils;
import org.springframework.core.KotlinDetector;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.ServletInvocableHandlerMethod;

/** Spring MVC's own adapter, but for the context in which it starts a suspending handler. */
final class CoroutineHandlerAdapter extends RequestMappingHandlerAdapter {

    @Override
    protected ServletInvocableHandlerMethod createInvocableHandlerMethod(HandlerMethod handler) {
        if (!KotlinDetector.isSuspendingFunction(handler.getMethod())) {
            return super.createInvocableHandlerMethod(handler);
        }
        return new ServletInvocableHandlerMethod(handler) {
            @Override
            protected Object invokeSuspendingFunction(Method method, Object target, Object[] args) {
                return CoroutinesUtils.invokeSuspendingFunction(
                        CoroutineBudget.contextOfHandler(ThreadScope.current()), method, target, args);
            }
        };
    }
}
