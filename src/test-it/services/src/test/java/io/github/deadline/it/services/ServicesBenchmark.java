package io.github.deadline.it.services;

import io.github.deadline.it.shared.ClientTimer;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.stub.ClientCalls;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.data.mongodb.core.query.Query;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Run by the {@code technologies} profile. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ServicesBenchmark {

    private static final int DOCUMENT_BYTES = 100;

    private final ClientTimer timer = new ClientTimer(Shops.STOCK.context(), Shops.STARTER.context());
    private final String peer = Shops.STOCK.context().getEnvironment().getProperty("peer.http");

    @Test
    void grpc() throws Exception {
        timer.printCost("gRPC, a safe call", application -> {
            ManagedChannel channel = application.getBean("handMadeChannel", ManagedChannel.class);
            return bytes ->
                    ClientCalls.blockingUnaryCall(channel, GrpcPeer.READ, CallOptions.DEFAULT, "x".repeat(bytes));
        });
        printLateness("gRPC", "grpc-read");
    }

    @Test
    void mongoDb() throws Exception {
        Shops.mongo().connect().close();
        MongoTemplate filler = Shops.STOCK.context().getBean(MongoTemplate.class);
        filler.insert(new Document("_id", 1), "one");
        filler.insert(
                IntStream.range(0, 1_000)
                        .mapToObj(id -> new Document("_id", id).append("text", "x".repeat(DOCUMENT_BYTES)))
                        .toList(),
                "timed");
        timer.printCost("MongoDB, `find`", application -> {
            MongoTemplate mongo = application.getBean(MongoTemplate.class);
            return bytes -> mongo.find(new Query().limit(bytes / DOCUMENT_BYTES), Document.class, "timed");
        });
        printLateness("MongoDB, blocking", "mongo-find");
        printLateness("MongoDB, reactive", "reactive-find");
    }

    @Test
    void okHttp() throws Exception {
        timer.printCost("OkHttp, a POST", application -> {
            OkHttpClient client = application.getBean(OkHttpClient.class);
            return bytes -> {
                Request post = new Request.Builder()
                        .url(peer)
                        .post(RequestBody.create(new byte[bytes]))
                        .build();
                try (Response response = client.newCall(post).execute()) {
                    response.body().bytes();
                }
            };
        });
        printLateness("OkHttp", "okhttp-get");
    }

    @Test
    void aws() throws Exception {
        timer.printCost("The AWS SDK, an SQS send", application -> {
            SqsClient sqs = application.getBean(SqsClient.class);
            return bytes ->
                    sqs.sendMessage(message -> message.queueUrl(peer + "/queue").messageBody("x".repeat(bytes)));
        });
        printLateness("The AWS SDK", "aws-get");
    }

    @Test
    void springAi() throws Exception {
        timer.printCost("Spring AI, a chat call", application -> {
            ChatModel model = application.getBean(ChatModel.class);
            return bytes -> model.call("x".repeat(bytes));
        });
        printLateness("Spring AI", "model");
    }

    private void printLateness(String name, String step) throws InterruptedException {
        Shops.STARTER.warm(step);
        Shop shop = Shops.STARTER.context().getBean(Shop.class);
        timer.printLateness(name, () -> shop.run(step + ":" + Job.taking(Job.STUCK)));
    }
}
