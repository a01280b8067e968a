package io.github.deadline.it.services;

import io.github.deadline.differential.Clients;
import io.github.deadline.differential.Operation;
import io.github.deadline.differential.PlainWiring;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.bson.Document;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Import;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.data.mongodb.core.ReactiveMongoTemplate;
import org.springframework.data.mongodb.core.query.BasicQuery;
import org.springframework.data.mongodb.core.query.Query;
import org.springframework.transaction.support.TransactionTemplate;

/** Ordinary application code for each {@link Use}. A mark is a document, or a job that a peer has seen. */
@Import({PlainWiring.class, GrpcSteps.class, GrpcStreamSteps.class, HttpSteps.class, OAuthSteps.class})
class Uses implements Clients {

    private final Map<String, Shop.Step> steps = new HashMap<>();
    private final String name;
    private final MongoTemplate mongo;
    private final ReactiveMongoTemplate reactive;
    private final TransactionTemplate transaction;

    Uses(
            @Value("${shop.name}") String name,
            List<Shop.Steps> all,
            MongoTemplate mongo,
            ReactiveMongoTemplate reactive) {
        all.forEach(some -> steps.putAll(some.byName()));
        this.name = name;
        this.mongo = mongo;
        this.reactive = reactive;
        this.transaction = new TransactionTemplate(new MongoTransactionManager(mongo.getMongoDatabaseFactory()));
    }

    @Override
    public void run(Operation operation, int step, int millis, Runnable body) {
        Document mark = new Document("step", step);
        switch ((Use) operation) {
            case MONGO_FIND -> mongo.find(taking(millis), Document.class, "one");
            case MONGO_REACTIVE_FIND ->
                reactive.find(taking(millis), Document.class, "one").blockLast();
            case MONGO_INSERT -> mongo.insert(mark, "marks");
            case MONGO_REACTIVE_INSERT -> reactive.insert(mark, "marks").block();
            case MONGO_WRITE_FIRST ->
                transaction.executeWithoutResult(status -> {
                    mongo.insert(mark, "marks");
                    body.run();
                });
            case MONGO_WRITE_LAST ->
                transaction.executeWithoutResult(status -> {
                    mongo.find(taking(millis), Document.class, "one");
                    body.run();
                    mongo.insert(mark, "marks");
                });
            default ->
                call(operation.toString().toLowerCase(Locale.ROOT).replace('_', '-'), new Job(name + step, millis));
        }
    }

    private void call(String step, Job job) {
        try {
            steps.get(step).run(job);
        } catch (RuntimeException failure) {
            throw failure;
        } catch (Exception failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** A script costs the server far more than a short sleep takes. */
    private static Query taking(int millis) {
        return millis < 100 ? new Query() : new BasicQuery(new Document("$where", "sleep(" + millis + ") || true"));
    }

    @Override
    public boolean leftBehind(Operation operation, int step) {
        return false;
    }
}
