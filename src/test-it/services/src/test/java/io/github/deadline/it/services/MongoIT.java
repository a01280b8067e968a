package io.github.deadline.it.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MongoIT {

    private static MongoClient client;
    private static MongoDatabase shop;

    @BeforeAll
    static void fill() {
        client = Shops.mongo().connect();
        shop = client.getDatabase("shop");
        shop.getCollection("one").insertOne(new Document("_id", 1));
        shop.getCollection("three")
                .insertMany(
                        Stream.of(1, 2, 3).map(id -> new Document("_id", id)).toList());
        shop.getCollection("written").insertOne(new Document("_id", 1));
        shop.runCommand(new Document("profile", 2));
    }

    @AfterAll
    static void disconnect() {
        if (client != null) {
            client.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mongo-find", "mongo-count", "mongo-later-batch", "reactive-find", "reactive-find-one"})
    void aStuckReadEndsOnTimeAndTheServerStops(String step) {
        Job job = Behaviours.stuckReadEndsOnTime(
                "GET", step, "mongodb", sent -> isRunning(sent) || mentions(profile(), sent));

        await().pollDelay(Duration.ZERO).atMost(Shops.ON_TIME).until(() -> !isRunning(job));
    }

    @Test
    void aLateWriteIsAwaitedAndItsRequestFinishes() {
        List<Job> jobs = Behaviours.lateWritesAreWhole("mongo-update", "reactive-update");

        assertThat(shop.getCollection("written").distinct("job", String.class))
                .containsAll(jobs.stream().map(Job::id).toList());
    }

    @Test
    void aCursorOutlivesTheDeadlineOnceItsRequestHasWritten() {
        Shops.STARTER.warm("mongo-copy");
        for (int tries = 1; ; tries++) {
            Job job = Job.taking(Job.SLOW * tries);
            int status = Shops.STARTER
                    .run("GET", "mongo-copy:" + job, Shops.SHORT_MILLIS * tries)
                    .statusCode();
            assertThat(Shops.STARTER.rows(job)).isEqualTo(status == 200 ? 3 : 0);
            if (status == 200) {
                return;
            }
            assertThat(tries).as("stopped each time").isLessThan(Shops.TRIES);
        }
    }

    @Test
    void aReadCommitsNothingAndATighterLimitStays() {
        Behaviours.readCommitsNothing("mongo-find");
        Behaviours.tighterLimitStays("mongo-hasty-find");
    }

    @Test
    void withNoBudgetAQueryIsSentAsItIs() {
        Job job = Job.taking(0);

        assertThat(Shops.STARTER.run("GET", "mongo-find:" + job, 0).body()).isEqualTo("ok");
        await().untilAsserted(() -> assertThat(profile())
                .filteredOn(entry -> entry.toJson().contains(job.toString()))
                .singleElement()
                .satisfies(entry ->
                        assertThat(entry.get("command", Document.class)).doesNotContainKey("comment")));
    }

    @Test
    void theClientsRaiseNoDoubt() {
        assertThat(Shops.STARTER.coverage("reactiveStreamsMongoClient", "level"))
                .isEqualTo("enforced");
        assertThat(Shops.STARTER.coverage("mongo", "level")).isEqualTo("partial");
        assertThat(Shops.STARTER.coverage("MongoDB", "level")).isNull();
    }

    private static boolean isRunning(Job job) {
        List<Document> pipeline = List.of(new Document("$currentOp", new Document()));
        return mentions(client.getDatabase("admin").aggregate(pipeline).into(new ArrayList<>()), job);
    }

    private static List<Document> profile() {
        return shop.getCollection("system.profile").find().into(new ArrayList<>());
    }

    private static boolean mentions(List<Document> operations, Job job) {
        return operations.stream().anyMatch(operation -> operation.toJson().contains(job.toString()));
    }
}
