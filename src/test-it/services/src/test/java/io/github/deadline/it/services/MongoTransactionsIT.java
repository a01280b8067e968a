package io.github.deadline.it.services;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoDatabase;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class MongoTransactionsIT {

    /** Leaves the starter the time to kill a read, even on an emulated server. */
    private static final int SLOW_MILLIS = 1_200;

    private static MongoClient client;
    private static MongoDatabase shop;

    @BeforeAll
    static void fill() {
        client = Shops.mongo().connect();
        shop = client.getDatabase("shop");
        shop.getCollection("shelf").insertOne(new Document("_id", 1));
        shop.createCollection("orders");
    }

    @AfterAll
    static void disconnect() {
        if (client != null) {
            client.close();
        }
    }

    /** The server aborts the transaction of a read that is killed, whatever the handler makes of the failure. */
    @Test
    void aTransactionWithASlowReadCommitsOnceAsOnStockBoot() {
        List<String> steps = List.of("write-first", "optional-read", "drivers-optional-read", "reactive-optional-read");
        steps.forEach(Shops.STARTER::warm);

        steps.stream()
                .flatMap(step -> Stream.of(Shops.values()).map(application -> check(application, step)))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private static CompletableFuture<Void> check(Shops application, String step) {
        Job job = Job.taking(SLOW_MILLIS);
        Runnable check = () -> {
            String reply =
                    Behaviours.admitted(() -> start(application, step, job)).body();

            assertThat(written(application, job))
                    .as("%s on %s: %s", step, application, reply)
                    .containsExactly(1L, 1L);
            assertThat(reply).isEqualTo("ok");
        };
        return CompletableFuture.runAsync(check, task -> new Thread(task).start());
    }

    @Test
    void aTransactionThatIsStoppedBeforeItsWriteChangesNothingAndEnds() {
        Shops.STARTER.warm("slow-sql-first");
        Job job = Job.taking(Job.STUCK);

        HttpResponse<String> reply = Behaviours.admitted(() -> start(Shops.STARTER, "slow-sql-first", job));

        assertThat(reply.statusCode()).isEqualTo(504);
        assertThat(reply.headers().firstValue("Deadline-Effects")).hasValue("none");
        assertThat(written(Shops.STARTER, job)).containsExactly(0L, 0L);
        Document status = client.getDatabase("admin").runCommand(new Document("serverStatus", 1));
        assertThat(status.getEmbedded(List.of("transactions", "currentOpen"), Long.class))
                .isZero();
    }

    private static CompletableFuture<HttpResponse<String>> start(Shops shop, String step, Job job) {
        return shop.start("POST", "/seen?steps=" + step + ":" + job, Shops.SHORT_MILLIS, "");
    }

    private static List<Long> written(Shops application, Job job) {
        long documents = shop.getCollection("orders").countDocuments(new Document("job", job.id()));
        return List.of(documents, (long) application.rows(job));
    }
}
