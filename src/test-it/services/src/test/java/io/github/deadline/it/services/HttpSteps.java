package io.github.deadline.it.services;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.web.context.annotation.RequestScope;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The shop's calls through OkHttp, the AWS SDK and Spring AI. */
class HttpSteps {

    @Bean
    OkHttpClient okHttp() {
        return new OkHttpClient.Builder().readTimeout(Duration.ofMinutes(1)).build();
    }

    @Bean(defaultCandidate = false)
    @RequestScope
    OkHttpClient tenantsOkHttp() {
        return new OkHttpClient();
    }

    @Bean
    Shop.Steps okHttpCalls(OkHttpClient client, @Value("${peer.http}") String peer) {
        return new Shop.Steps(Map.of(
                "okhttp-get",
                job -> send(client, new Request.Builder().url(peer + "/" + job)),
                "okhttp-body",
                job -> send(client, new Request.Builder().url(peer + "/drip/" + job)),
                "okhttp-passed-on",
                job -> send(
                        client,
                        new Request.Builder()
                                .url(peer + "/" + job)
                                .header("Deadline-Remaining-Ms", "60000")
                                .post(RequestBody.create(new byte[1]))),
                "okhttp-post",
                job -> send(
                        client, new Request.Builder().url(peer + "/" + job).post(RequestBody.create(new byte[1])))));
    }

    @Bean
    SqsClient sqs(@Value("${peer.http}") String peer) {
        return at(peer, SqsClient.builder()).checksumValidationEnabled(false).build();
    }

    /** These two clients are no beans. */
    @Bean
    Shop.Steps awsCalls(SqsClient sqs, @Value("${peer.http}") String peer) {
        DynamoDbClient dynamo = at(peer, DynamoDbClient.builder()).build();
        DynamoDbClient hasty = at(peer, DynamoDbClient.builder())
                .overrideConfiguration(settings -> settings.apiCallTimeout(Duration.ofMillis(200)))
                .build();
        return new Shop.Steps(Map.of(
                "aws-get",
                job -> dynamo.getItem(item -> item.tableName(job.toString())),
                "sqs-find-queue",
                job -> sqs.getQueueUrl(queue -> queue.queueName(job.toString())),
                "aws-hasty-get",
                job -> hasty.getItem(item -> item.tableName(job.toString())),
                "aws-put",
                job -> dynamo.putItem(item -> item.tableName(job.toString())),
                "sqs-send",
                job -> sqs.sendMessage(
                        message -> message.queueUrl(peer + "/queue").messageBody(job.toString()))));
    }

    @Bean
    DynamoDbAsyncClient asyncDynamo(@Value("${peer.http}") String peer) {
        return at(peer, DynamoDbAsyncClient.builder()).build();
    }

    @Bean
    Shop.Steps asyncAwsCalls(DynamoDbAsyncClient dynamo) {
        Function<Job, CompletableFuture<?>> get = job -> dynamo.getItem(item -> item.tableName(job.toString()));
        Function<Job, CompletableFuture<?>> put = job -> dynamo.putItem(item -> item.tableName(job.toString()));
        return new Shop.Steps(Map.of(
                "aws-async-get", job -> get.apply(job).join(),
                "aws-async-put", job -> put.apply(job).join(),
                "aws-unawaited-put", put::apply,
                "aws-read-beside-write",
                        job -> CompletableFuture.allOf(get.apply(job), put.apply(Job.taking(0)))
                                .join(),
                "aws-chained-put",
                        job -> get.apply(Job.taking(5))
                                .thenCompose(item -> put.apply(job))
                                .join()));
    }

    @Bean
    Shop.Steps modelCalls(ChatModel model) {
        return new Shop.Steps(Map.of("model", job -> model.call(job.toString())));
    }

    private static <B extends AwsClientBuilder<B, ?>> B at(String peer, B builder) {
        return builder.endpointOverride(URI.create(peer))
                .region(Region.EU_WEST_1)
                .defaultsMode(DefaultsMode.LEGACY)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("dummy", "dummy")));
    }

    private static String send(OkHttpClient client, Request.Builder request) throws IOException {
        try (Response response = client.newCall(request.build()).execute()) {
            return response.body().string();
        }
    }
}
