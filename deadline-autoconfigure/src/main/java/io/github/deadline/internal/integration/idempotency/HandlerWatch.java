package io.github.deadline.internal.integration.idempotency;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.function.Consumer;
import org.springframework.core.Ordered;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Brackets the application's interceptors, so that a request which one of them turns away frees its key. */
public final class HandlerWatch implements WebMvcConfigurer {

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(new Mark(KeyedRun::interceptorsBegin)).order(Ordered.HIGHEST_PRECEDENCE);
        registry.addInterceptor(new Mark(KeyedRun::handlerBegins)).order(Ordered.LOWEST_PRECEDENCE);
    }

    private record Mark(Consumer<KeyedRun> mark) implements HandlerInterceptor {

        @Override
        public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
            KeyedRun run = KeyedRun.of(request);
            if (run != null) {
                mark.accept(run);
            }
            return true;
        }
    }
}
