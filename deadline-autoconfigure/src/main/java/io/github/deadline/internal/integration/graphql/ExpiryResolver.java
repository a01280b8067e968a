package io.github.deadline.internal.integration.graphql;

import graphql.ErrorClassification;
import graphql.GraphQLError;
import graphql.GraphqlErrorBuilder;
import graphql.schema.DataFetchingEnvironment;
import io.github.deadline.Deadlines;
import java.util.List;
import org.springframework.graphql.execution.DataFetcherExceptionResolver;
import reactor.core.publisher.Mono;

/** Words a field's expiry as an error that clients can tell from others, and that logs no stack trace. */
record ExpiryResolver(boolean enabled) implements DataFetcherExceptionResolver {

    private enum Type implements ErrorClassification {
        DEADLINE_EXCEEDED
    }

    @Override
    public Mono<List<GraphQLError>> resolveException(Throwable failure, DataFetchingEnvironment environment) {
        if (!enabled || !Deadlines.isExceeded(failure)) {
            return Mono.empty();
        }
        return Mono.just(List.of(GraphqlErrorBuilder.newError(environment)
                .errorType(Type.DEADLINE_EXCEEDED)
                .message("The request's budget ran out.")
                .build()));
    }
}
