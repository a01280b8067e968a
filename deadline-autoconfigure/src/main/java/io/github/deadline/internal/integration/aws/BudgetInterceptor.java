package io.github.deadline.internal.integration.aws;

import io.github.deadline.spi.Integration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequest;
import software.amazon.awssdk.core.ClientType;
import software.amazon.awssdk.core.SdkClient;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttribute;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;

/** The SDK finds this on the class path and gives it to every client, bean or not. */
public final class BudgetInterceptor implements ExecutionInterceptor {

    private static final ExecutionAttribute<AwsCall> CALL = new ExecutionAttribute<>(AwsCall.class.getName());

    /** The SDK calls this on the application's thread, for asynchronous clients too. */
    @Override
    public SdkRequest modifyRequest(Context.ModifyRequest context, ExecutionAttributes attributes) {
        SdkRequest request = context.request();
        SdkClient client = clientOf(attributes);
        Integration aws = RunningApplications.covering(client);
        Operation operation = aws == null ? null : Operation.of(attributes);
        if (aws == null || operation == null || operation.servesEveryone()) {
            return request;
        }
        AwsCall call = new AwsCall(aws.current(), operation);
        attributes.putAttribute(CALL, call);
        // A timeout cannot be lifted, and the caller of an asynchronous client may write while it runs.
        boolean blocking = attributes.getAttribute(SdkExecutionAttribute.CLIENT_TYPE) == ClientType.SYNC;
        return blocking && client != null && request instanceof AwsRequest awsRequest
                ? call.limit(awsRequest, client)
                : request;
    }

    @Override
    public void beforeTransmission(Context.BeforeTransmission context, ExecutionAttributes attributes) {
        Optional.ofNullable(attributes.getAttribute(CALL)).ifPresent(AwsCall::sending);
    }

    @Override
    public void afterExecution(Context.AfterExecution context, ExecutionAttributes attributes) {
        Optional.ofNullable(attributes.getAttribute(CALL)).ifPresent(AwsCall::succeeded);
    }

    @Override
    public Throwable modifyException(Context.FailedExecution context, ExecutionAttributes attributes) {
        AwsCall call = attributes.getAttribute(CALL);
        return call == null ? context.exception() : call.failed(context.exception());
    }

    /** Null for a presigner. The attribute's key is not public, so it is found by its value. */
    private static @Nullable SdkClient clientOf(ExecutionAttributes attributes) {
        for (Object value : attributes.getAttributes().values()) {
            if (value instanceof SdkClient client) {
                return client;
            }
        }
        return null;
    }
}
