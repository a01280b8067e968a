package io.github.deadline.internal.integration.aws;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;

/**
 * One operation of one service.
 *
 * @param service its name in lower case, which is also the dependency's
 */
record Operation(String service, String name) {

    private static final Pattern NO_LETTER = Pattern.compile("[^a-z0-9]");

    /** The starts of the reads' names. In other services a name proves nothing: GetActivityTask takes the task. */
    private static final Map<String, List<String>> READS = Map.of(
            "bedrockruntime", List.of("Converse", "InvokeModel", "CountTokens"),
            "dynamodb", List.of("Get", "BatchGet", "TransactGet", "Query", "Scan", "Describe", "List"),
            "kinesis", List.of("Get", "Describe", "List"),
            "kms", List.of("Decrypt", "Encrypt", "GenerateDataKey", "Sign", "Verify", "Get", "Describe", "List"),
            "s3", List.of("Get", "Head", "List"),
            "secretsmanager", List.of("Get", "BatchGet", "Describe", "List"),
            "sns", List.of("Get", "List"),
            "sqs", List.of("Get", "List"),
            "ssm", List.of("GetParameter", "Describe", "List"));

    static Operation of(ExecutionAttributes attributes) {
        String service = String.valueOf(attributes.getAttribute(SdkExecutionAttribute.SERVICE_NAME));
        return new Operation(
                NO_LETTER.matcher(service.toLowerCase(Locale.ROOT)).replaceAll(""),
                String.valueOf(attributes.getAttribute(SdkExecutionAttribute.OPERATION_NAME)));
    }

    boolean isRead() {
        return READS.getOrDefault(service, List.of()).stream().anyMatch(name::startsWith);
    }

    /** The SDK's timeout would cover the download, which may go on after the response has begun. */
    boolean isDownload() {
        return service.equals("s3") && (name.equals("GetObject") || name.equals("GetObjectTorrent"));
    }

    /**
     * Whether its answer is kept for everyone. The SDK does that with credentials, and {@code SqsTemplate} with a
     * queue's details, in some versions even if the call has failed.
     */
    boolean servesEveryone() {
        return (service.equals("sts") && name.startsWith("AssumeRole"))
                || name.equals("GetRoleCredentials")
                || (service.equals("sqs") && name.startsWith("GetQueue"));
    }
}
