package io.github.deadline.it.services;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoDatabase;
import io.github.deadline.differential.Backends;
import io.github.deadline.differential.Comparison;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Random handlers that use gRPC, MongoDB, OkHttp and the AWS SDK, on stock Boot and with the starter.
 * It runs only with {@code -Dit.test=DifferentialIT}.
 * {@code -Ddifferential.handlers} and {@code -Ddifferential.seed} choose a larger or another run.
 */
@Timeout(value = 60, unit = TimeUnit.MINUTES)
class DifferentialIT {

    @Test
    void aHandlerCompletesOrChangesNothing() throws Exception {
        try (MongoClient mongo = Shops.mongo().connect()) {
            Comparison.withClients(
                    List.of(Use.values()), new Peers(mongo.getDatabase("aa")), new Peers(mongo.getDatabase("bb")));
        }
    }

    /** The ids of a deployment's jobs begin with its database's name, which must therefore be hexadecimal. */
    private record Peers(MongoDatabase database) implements Backends {

        Peers {
            database.getCollection("one").insertOne(new Document("_id", 1));
            database.createCollection("marks");
        }

        @Override
        public Map<String, Object> settings() {
            Map<String, Object> settings = new HashMap<>(Shops.settings());
            settings.put("shop.name", database.getName());
            settings.put("peer.mongo", Shops.mongo().uri(database.getName()));
            return settings;
        }

        @Override
        public List<Class<?>> beans() {
            return List.of(Uses.class);
        }

        @Override
        public List<Integer> marks() {
            List<Integer> marks = database.getCollection("marks")
                    .find()
                    .map(mark -> mark.getInteger("step"))
                    .into(new ArrayList<>());
            Job.begun()
                    .filter(id -> id.matches(database.getName() + "\\d{1,9}"))
                    .forEach(id -> marks.add(Integer.valueOf(id.substring(2))));
            return marks;
        }
    }
}
