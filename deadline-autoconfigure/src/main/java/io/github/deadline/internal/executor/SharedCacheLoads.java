package io.github.deadline.internal.executor;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.ThreadScope;
import java.lang.reflect.Method;
import java.util.Collection;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheableOperation;

/**
 * Lifts the deadline from {@code @Cacheable(sync = true)} methods. Their one load serves every caller, so it must not
 * end with the budget of whichever came first.
 */
final class SharedCacheLoads extends StaticMethodMatcherPointcut implements MethodInterceptor {

    private final CacheInterceptor cache;

    SharedCacheLoads(CacheInterceptor cache) {
        this.cache = cache;
    }

    @Override
    public boolean matches(Method method, Class<?> targetClass) {
        CacheOperationSource source = cache.getCacheOperationSource();
        Collection<CacheOperation> operations = source == null ? null : source.getCacheOperations(method, targetClass);
        return operations != null
                && operations.stream().anyMatch(each -> each instanceof CacheableOperation load && load.isSync());
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        Budget budget = ThreadScope.current();
        try (DeadlineScope scope = ThreadScope.open(budget == null ? null : budget.detached())) {
            return invocation.proceed();
        }
    }
}
