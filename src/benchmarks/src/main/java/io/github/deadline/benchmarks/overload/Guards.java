package io.github.deadline.benchmarks.overload;

import com.alibaba.csp.sentinel.Entry;
import com.alibaba.csp.sentinel.SphU;
import com.alibaba.csp.sentinel.slots.block.BlockException;
import com.alibaba.csp.sentinel.slots.block.RuleConstant;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRuleManager;
import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.FixedLimit;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import com.netflix.concurrency.limits.limiter.LifoBlockingLimiter;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The other limiters, each set for the uniform surge and scaled to the pool. */
final class Guards {

    /** The one route that someone has classified as cheap. */
    static final int CHEAP_ROUTE = 0;

    /** Sentinel's rules belong to the process. */
    private static final List<FlowRule> RULES = new ArrayList<>();

    private Guards() {}

    @FunctionalInterface
    interface Guard {

        /** Runs {@code work}, or returns false to refuse it. */
        boolean run(int route, Runnable work);
    }

    static Guard of(Peer peer, int poolSize) {
        return switch (peer) {
            case STOCK, STARTER ->
                (route, work) -> {
                    work.run();
                    return true;
                };
            case BULKHEAD -> bulkhead(poolSize, 250);
            // Starting at the pool's size lets it learn the latency with no queue.
            case VEGAS ->
                netflix(limiter(VegasLimit.newBuilder().initialLimit(poolSize).build()));
            case GRADIENT2 ->
                netflix(limiter(Gradient2Limit.newBuilder()
                        .initialLimit(poolSize)
                        .minLimit(1)
                        .build()));
            case LIFO ->
                netflix(LifoBlockingLimiter.newBuilder(limiter(FixedLimit.of(poolSize)))
                        .build());
            // One in hand for each connection keeps the pool busy.
            case SENTINEL -> sentinel(2 * poolSize);
            case BY_HAND -> {
                Guard cheap = bulkhead(8 * poolSize, 0);
                Guard costly = bulkhead(poolSize / 2, 250);
                yield (route, work) -> (route == CHEAP_ROUTE ? cheap : costly).run(route, work);
            }
        };
    }

    private static Guard bulkhead(int calls, int waitMillis) {
        Bulkhead bulkhead = Bulkhead.of(
                "pool",
                BulkheadConfig.custom()
                        .maxConcurrentCalls(calls)
                        .maxWaitDuration(Duration.ofMillis(waitMillis))
                        .build());
        return (route, work) -> {
            if (!bulkhead.tryAcquirePermission()) {
                return false;
            }
            try {
                work.run();
                return true;
            } finally {
                bulkhead.onComplete();
            }
        };
    }

    private static Limiter<Integer> limiter(Limit limit) {
        return SimpleLimiter.newBuilder().limit(limit).build();
    }

    private static Guard netflix(Limiter<Integer> limiter) {
        return (route, work) -> {
            Optional<Limiter.Listener> permit = limiter.acquire(route);
            if (permit.isEmpty()) {
                return false;
            }
            try {
                work.run();
            } catch (RuntimeException e) {
                permit.get().onDropped();
                throw e;
            }
            permit.get().onSuccess();
            return true;
        };
    }

    private static Guard sentinel(int calls) {
        FlowRule rule = new FlowRule("resource-" + RULES.size());
        rule.setGrade(RuleConstant.FLOW_GRADE_THREAD).setCount(calls);
        RULES.add(rule);
        FlowRuleManager.loadRules(List.copyOf(RULES));
        return (route, work) -> {
            try (Entry entry = SphU.entry(rule.getResource())) {
                work.run();
                return true;
            } catch (BlockException e) {
                return false;
            }
        };
    }
}
