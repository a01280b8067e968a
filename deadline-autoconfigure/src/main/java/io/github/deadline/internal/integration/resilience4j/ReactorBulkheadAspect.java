package io.github.deadline.internal.integration.resilience4j;

import io.github.deadline.internal.budget.Budget;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.reactor.bulkhead.operator.BulkheadOperator;
import io.github.resilience4j.spring6.bulkhead.configure.BulkheadAspectExt;
import org.aspectj.lang.ProceedingJoinPoint;
import org.reactivestreams.Publisher;

/** Puts {@code @Bulkhead} on a reactive method under its subscriber's budget. */
public final class ReactorBulkheadAspect extends ReactorAspect implements BulkheadAspectExt {

    @Override
    public Object handle(ProceedingJoinPoint call, Bulkhead bulkhead, String method) throws Throwable {
        return decorate(
                call.proceed(),
                new Operators(BulkheadOperator.of(bulkhead), (source, budget) -> permitted(source, bulkhead, budget)));
    }

    private static Publisher<Object> permitted(Publisher<Object> source, Bulkhead bulkhead, Budget budget) {
        Bulkhead bounded = bulkhead instanceof BoundedBulkhead bound ? bound.under(budget) : bulkhead;
        return remembering(budget, BulkheadOperator.of(bounded).apply(source));
    }
}
