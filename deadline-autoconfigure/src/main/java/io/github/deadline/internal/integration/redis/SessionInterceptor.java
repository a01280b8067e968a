package io.github.deadline.internal.integration.redis;

import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** Has Spring Session's repositories, blocking and reactive, say what their commands are for. */
final class SessionInterceptor implements MethodInterceptor {

    /** By name, so that Spring Session need not be there. */
    static boolean appliesTo(Object bean) {
        String type = ClassUtils.getUserClass(bean).getName();
        return type.startsWith("org.springframework.session.data.redis.") && type.endsWith("SessionRepository");
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Purpose purpose = switch (call.getMethod().getName()) {
            case "findById" -> Purpose.SESSION_LOOKUP;
            case "save", "createSession" -> Purpose.UPKEEP;
            default -> Purpose.APPLICATION;
        };
        Runnable leave = purpose.enter();
        try {
            Object result = call.proceed();
            return result instanceof Mono<?> later ? later.contextWrite(Context.of(Purpose.class, purpose)) : result;
        } finally {
            leave.run();
        }
    }
}
