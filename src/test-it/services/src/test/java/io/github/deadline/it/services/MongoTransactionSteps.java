package io.github.deadline.it.services;

import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoDatabase;
import java.util.List;
import java.util.Map;
import org.bson.Document;
import org.springframework.context.annotation.Bean;
import org.springframework.dao.DataAccessException;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.data.mongodb.ReactiveMongoTransactionManager;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.data.mongodb.core.ReactiveMongoTemplate;
import org.springframework.data.mongodb.core.query.BasicQuery;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;

/** The shop's MongoDB transactions. Each stores its job in {@code orders}, and then has a row in SQL too. */
class MongoTransactionSteps {

    @Bean
    Shop.Steps mongoTransactions(MongoTemplate mongo, JdbcTemplate jdbc) {
        var transaction = new TransactionTemplate(new MongoTransactionManager(mongo.getMongoDatabaseFactory()));
        return new Shop.Steps(Map.of(
                "write-first",
                job -> transaction.execute(status -> {
                    mongo.insert(order(job), "orders");
                    mongo.find(new BasicQuery(slow(job)), Document.class, "shelf");
                    return insert(jdbc, job);
                }),
                "slow-sql-first",
                job -> transaction.execute(status -> {
                    mongo.findAll(Document.class, "shelf");
                    jdbc.queryForList("select pg_sleep(" + job.millis() / 1000.0 + ")");
                    mongo.insert(order(job), "orders");
                    return insert(jdbc, job);
                }),
                "optional-read",
                job -> transaction.execute(status -> {
                    try {
                        mongo.find(new BasicQuery(slow(job)), Document.class, "shelf");
                    } catch (DataAccessException unavailable) {
                        // The order does not need it.
                    }
                    insert(jdbc, job);
                    return mongo.insert(order(job), "orders");
                })));
    }

    /** The driver runs this again after an error that the server calls transient. */
    @Bean
    Shop.Steps driversTransactions(MongoClient client, JdbcTemplate jdbc) {
        MongoDatabase shop = client.getDatabase("shop");
        return new Shop.Steps(Map.of("drivers-optional-read", job -> {
            try (ClientSession session = client.startSession()) {
                return session.withTransaction(() -> {
                    try {
                        shop.getCollection("shelf").countDocuments(session, slowCount(job));
                    } catch (RuntimeException unavailable) {
                        // The order does not need it.
                    }
                    insert(jdbc, job);
                    return shop.getCollection("orders").insertOne(session, order(job));
                });
            }
        }));
    }

    @Bean
    Shop.Steps reactiveTransactions(ReactiveMongoTemplate mongo, JdbcTemplate jdbc) {
        var transaction =
                TransactionalOperator.create(new ReactiveMongoTransactionManager(mongo.getMongoDatabaseFactory()));
        return new Shop.Steps(Map.of("reactive-optional-read", job -> {
            insertAfterOptionalRead(mongo, job).as(transaction::transactional).block();
            return insert(jdbc, job);
        }));
    }

    private static Mono<Document> insertAfterOptionalRead(ReactiveMongoTemplate mongo, Job job) {
        return mongo.find(new BasicQuery(slow(job)), Document.class, "shelf")
                .onErrorComplete()
                .then(mongo.insert(order(job), "orders"));
    }

    private static int insert(JdbcTemplate jdbc, Job job) {
        return jdbc.update("insert into entry values (?)", job.id());
    }

    private static Document order(Job job) {
        return new Document("job", job.id());
    }

    private static Document slow(Job job) {
        return new Document("$where", "sleep(" + job.millis() + ") || true");
    }

    private static Document slowCount(Job job) {
        Document function = new Document("body", "function() { sleep(" + job.millis() + "); return true; }")
                .append("args", List.of())
                .append("lang", "js");
        return new Document("$expr", new Document("$function", function));
    }
}
