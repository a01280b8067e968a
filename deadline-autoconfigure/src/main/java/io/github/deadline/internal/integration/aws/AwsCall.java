package io.github.deadline.internal.integration.aws;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Deadlines;
import io.github.deadline.spi.Wait;
import io.github.deadline.spi.Work;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequest;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.SdkClient;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.core.exception.SdkServiceException;

/** One call, with all of the SDK's own retries. Its wait begins as it is first sent, since a presigned one never is. */
final class AwsCall {

    private final Work work;
    private final Operation operation;
    private @Nullable Wait wait;
    private int sendings;
    private boolean limited;

    AwsCall(Work work, Operation operation) {
        this.work = work;
        this.operation = operation;
    }

    /** The request with the budget as its timeout, if it is a read and that is tighter than the application's. */
    synchronized SdkRequest limit(AwsRequest request, SdkClient client) {
        Optional<Duration> budget = operation.isRead() && !operation.isDownload()
                ? work.readTimeout(operation.service())
                : Optional.empty();
        if (budget.isEmpty()) {
            return request;
        }
        Optional<AwsRequestOverrideConfiguration> overrides = request.overrideConfiguration();
        Optional<Duration> own = overrides
                .flatMap(AwsRequestOverrideConfiguration::apiCallTimeout)
                .or(() -> client.serviceClientConfiguration()
                        .overrideConfiguration()
                        .apiCallTimeout());
        if (own.isPresent() && own.get().compareTo(budget.get()) <= 0) {
            return request;
        }
        limited = true;
        return request.toBuilder()
                .overrideConfiguration(overrides
                        .map(AwsRequestOverrideConfiguration::toBuilder)
                        .orElseGet(AwsRequestOverrideConfiguration::builder)
                        .apiCallTimeout(budget.get())
                        .build())
                .build();
    }

    synchronized void sending() {
        if (wait == null) {
            try {
                wait = operation.isRead() ? work.read(operation.service()) : work.write(operation.service());
            } catch (DeadlineExceededException spent) {
                throw timeout(spent);
            }
        }
        sendings++;
    }

    synchronized void succeeded() {
        if (wait != null) {
            wait.succeeded();
            wait.close();
        }
    }

    /** Returns what the application should be thrown. */
    synchronized Throwable failed(Throwable failure) {
        if (wait == null && limited && failure instanceof ApiCallTimeoutException && !Deadlines.isExceeded(failure)) {
            // The little time that was left ran out before the call was sent.
            try {
                sending();
            } catch (ApiCallTimeoutException expired) {
                return expired;
            }
        }
        try (Wait ending = wait) {
            if (ending == null) {
                return failure;
            }
            if (isRejection(failure)) {
                ending.rejected();
                return failure;
            }
            // A failure to connect says nothing of an earlier sending.
            return ending.failed(sendings > 1 ? new IOException("Sent more than once") : failure)
                    .<Throwable>map(AwsCall::timeout)
                    .orElse(failure);
        }
    }

    private boolean isRejection(Throwable failure) {
        return (sendings == 1 || operation.isRead())
                && failure instanceof SdkServiceException reply
                && reply.statusCode() / 100 == 4
                && reply.statusCode() != 408;
    }

    private static ApiCallTimeoutException timeout(DeadlineExceededException expiry) {
        return ApiCallTimeoutException.builder()
                .message(expiry.getMessage())
                .cause(expiry)
                .build();
    }
}
