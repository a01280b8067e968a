package io.github.deadline.it.services;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import io.github.deadline.test.ReadBehaviours;
import io.github.deadline.test.WriteBehaviours;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.data.mongodb.core.MongoTemplate;

/** The behaviours that every integration must pass. The server's fail points stall one collection. */
class MongoBehavioursIT implements ReadBehaviours, WriteBehaviours {

    private static final String COLLECTION = "stalled";

    private static MongoClient client;

    @BeforeAll
    static void fill() {
        client = Shops.mongo().connect();
        client.getDatabase("shop").getCollection(COLLECTION).insertOne(new Document("_id", "only"));
    }

    @AfterAll
    static void disconnect() {
        if (client != null) {
            client.close();
        }
    }

    @Override
    public BeanFactory application() {
        return Shops.STARTER.context();
    }

    @Override
    public String integrationName() {
        return "mongodb";
    }

    @Override
    public AutoCloseable stall() {
        setFailPoints("alwaysOn");
        return () -> setFailPoints("off");
    }

    @Override
    public void read(String id) {
        assertThat(mongo().findById("only", Document.class, COLLECTION)).containsEntry("_id", "only");
    }

    @Override
    public void write(String id) {
        mongo().insert(new Document("_id", id), COLLECTION);
    }

    @Override
    public boolean isWritten(String id) {
        return client.getDatabase("shop").getCollection(COLLECTION).countDocuments(new Document("_id", id)) == 1;
    }

    private MongoTemplate mongo() {
        return application().getBean(MongoTemplate.class);
    }

    private static void setFailPoints(String mode) {
        Document data = new Document("nss", "shop." + COLLECTION).append("shouldCheckForInterrupt", true);
        for (String point : new String[] {"waitInFindBeforeMakingBatch", "hangDuringBatchInsert"}) {
            client.getDatabase("admin")
                    .runCommand(new Document("configureFailPoint", point)
                            .append("mode", mode)
                            .append("data", data));
        }
    }
}
