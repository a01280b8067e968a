package io.github.deadline.internal.integration.executor;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.work.SharedWork;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.ClassUtils;

/**
 * The advice around a method whose result Spring caches. Its load serves every later caller, so it must not end with
 * the budget of whichever came first, and a value that was computed after an expiry must not be kept.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Advice returns the method's future as an object.
final class SharedCacheLoads extends StaticMethodMatcherPointcut {

    private static final boolean REACTOR =
            ClassUtils.isPresent("reactor.core.publisher.Mono", SharedCacheLoads.class.getClassLoader());

    private final CacheInterceptor cache;

    SharedCacheLoads(CacheInterceptor cache) {
        this.cache = cache;
    }

    @Override
    public boolean matches(Method method, Class<?> targetClass) {
        return operations(method, targetClass).stream().anyMatch(each -> !(each instanceof CacheEvictOperation));
    }

    /** Outermost. Callers that share one load in flight do not even lend it their own scopes. */
    @Nullable
    Object lift(MethodInvocation call) throws Throwable {
        Budget budget = ThreadScope.current();
        Object result;
        try (DeadlineScope scope = ThreadScope.open(budget == null ? null : lifted(budget, call))) {
            result = call.proceed();
        }
        return REACTOR ? ReactiveCacheLoads.lift(result, subscribers -> lifted(subscribers, call)) : result;
    }

    /** Just inside the cache. Spring keeps no failure, so a result that it must not keep passes it as one. */
    @Nullable
    Object withhold(MethodInvocation call) throws Throwable {
        Budget budget = ThreadScope.current();
        Object result;
        // Shared once more, so that a look-up within the load does not find its way back to the caller's deadline.
        try (DeadlineScope scope = ThreadScope.open(budget == null ? null : budget.shared())) {
            result = call.proceed();
        }
        // Skipping a put or an eviction would leave an older value in place.
        if (!operations(call).stream().allMatch(CacheableOperation.class::isInstance)) {
            return result;
        }
        if (REACTOR && ReactiveCacheLoads.isPublisher(result)) {
            return ReactiveCacheLoads.withhold(result, !isSync(call));
        }
        if (result instanceof CompletableFuture<?> future && budget != null) {
            return future.thenCompose(value -> SharedWork.endLoad(budget)
                    ? CompletableFuture.failedFuture(new Withheld(value))
                    : CompletableFuture.completedFuture(value));
        }
        if (SharedWork.endLoad(budget)) {
            throw new Withheld(result);
        }
        return result;
    }

    /** Just outside the cache, where the caller gets such a result after all. */
    @Nullable
    Object deliver(MethodInvocation call) throws Throwable {
        Object result;
        try {
            result = call.proceed();
        } catch (Withheld withheld) {
            return withheld.value();
        }
        if (result instanceof CompletableFuture<?> future && (ThreadScope.current() != null || isSync(call))) {
            return future.<Object>thenApply(value -> value)
                    .exceptionallyCompose(
                            failure -> NestedExceptionUtils.getMostSpecificCause(failure) instanceof Withheld withheld
                                    ? CompletableFuture.completedFuture(withheld.value())
                                    : CompletableFuture.failedFuture(failure));
        }
        return REACTOR ? ReactiveCacheLoads.deliver(result) : result;
    }

    private Budget lifted(Budget budget, MethodInvocation call) {
        return (isSync(call) ? budget.detached() : budget).shared();
    }

    private boolean isSync(MethodInvocation call) {
        return operations(call).stream().anyMatch(each -> each instanceof CacheableOperation load && load.isSync());
    }

    private Collection<CacheOperation> operations(MethodInvocation call) {
        Object target = call.getThis();
        return operations(call.getMethod(), target == null ? null : AopProxyUtils.ultimateTargetClass(target));
    }

    private Collection<CacheOperation> operations(Method method, @Nullable Class<?> targetClass) {
        CacheOperationSource source = cache.getCacheOperationSource();
        Collection<CacheOperation> operations = source == null ? null : source.getCacheOperations(method, targetClass);
        return operations == null ? List.of() : operations;
    }
}
