package io.github.deadline.internal.integration.graphql;

import graphql.ExecutionResult;
import graphql.execution.ExecutionContext;
import graphql.execution.instrumentation.Instrumentation;
import graphql.execution.instrumentation.InstrumentationContext;
import graphql.execution.instrumentation.InstrumentationState;
import graphql.execution.instrumentation.SimpleInstrumentationContext;
import graphql.execution.instrumentation.parameters.InstrumentationExecuteOperationParameters;
import graphql.execution.instrumentation.parameters.InstrumentationFieldFetchParameters;
import graphql.language.OperationDefinition;
import graphql.schema.DataFetcher;
import io.github.deadline.DeadlineExceededException;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Work;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.graphql.server.WebGraphQlInterceptor;
import org.springframework.graphql.server.WebGraphQlRequest;
import org.springframework.graphql.server.WebGraphQlResponse;
import reactor.core.publisher.Mono;

/** Applies the rules on writes to an operation that came over HTTP, once its type is known. */
record OperationRules(Integration graphql, boolean enabled) implements WebGraphQlInterceptor, Instrumentation {

    /** Only these operations are a whole request. One that a handler executes may be followed by writes. */
    @Override
    public Mono<WebGraphQlResponse> intercept(WebGraphQlRequest request, Chain chain) {
        if (!enabled) {
            return chain.next(request);
        }
        return Mono.deferContextual(context -> {
            Work work = graphql.current(key -> context.getOrDefault(key, null));
            request.configureExecutionInput((input, builder) -> {
                input.getGraphQLContext().put(Work.class, work);
                return input;
            });
            return chain.next(request);
        });
    }

    @Override
    public InstrumentationContext<ExecutionResult> beginExecuteOperation(
            InstrumentationExecuteOperationParameters parameters, InstrumentationState state) {
        Work work = workOf(parameters.getExecutionContext(), OperationDefinition.Operation.QUERY);
        if (work != null) {
            work.declareSafe();
        }
        return SimpleInstrumentationContext.noOp();
    }

    /** GraphQL goes on to a mutation's next field after an error, which would leave only some of its writes. */
    @Override
    public DataFetcher<?> instrumentDataFetcher(
            DataFetcher<?> fetcher, InstrumentationFieldFetchParameters parameters, InstrumentationState state) {
        Work work = workOf(parameters.getExecutionContext(), OperationDefinition.Operation.MUTATION);
        if (work == null || parameters.getExecutionStepInfo().getPath().getLevel() > 1) {
            return fetcher;
        }
        return environment -> {
            Optional<DeadlineExceededException> stop = work.stoppedBy();
            if (stop.isPresent()) {
                throw stop.get();
            }
            return fetcher.get(environment);
        };
    }

    private static @Nullable Work workOf(ExecutionContext execution, OperationDefinition.Operation type) {
        return execution.getOperationDefinition().getOperation() == type
                ? execution.getGraphQLContext().get(Work.class)
                : null;
    }
}
