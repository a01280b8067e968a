package io.github.deadline.it.services;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bson.Document;
import org.springframework.context.annotation.Bean;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.data.mongodb.core.ReactiveMongoTemplate;
import org.springframework.data.mongodb.core.query.BasicQuery;
import org.springframework.data.mongodb.core.query.Query;
import org.springframework.data.mongodb.core.query.Update;
import org.springframework.jdbc.core.JdbcTemplate;

/** The shop's use of MongoDB. The collection {@code one} has one document, and {@code three} has three. */
class MongoSteps {

    @Bean
    Shop.Steps mongoCalls(MongoTemplate mongo, ReactiveMongoTemplate reactive, JdbcTemplate jdbc) {
        return new Shop.Steps(Map.of(
                "mongo-find", job -> mongo.find(slow(job), Document.class, "one"),
                "mongo-count", job -> mongo.count(slowCount(job), "one"),
                "mongo-hasty-find", job -> mongo.find(slow(job).maxTimeMsec(200), Document.class, "one"),
                "mongo-update", job -> mongo.upsert(slowlyMissing(job), Update.update("job", job.id()), "written"),
                "mongo-later-batch", job -> mongo.find(slowAtEnd(job), Document.class, "three"),
                "mongo-copy",
                        job -> {
                            try (Stream<Document> documents = mongo.stream(slowAtEnd(job), Document.class, "three")) {
                                return documents
                                        .mapToInt(document -> jdbc.update("insert into entry values (?)", job.id()))
                                        .sum();
                            }
                        },
                "reactive-find",
                        job -> reactive.find(slow(job), Document.class, "one").blockLast(),
                "reactive-find-one",
                        job -> reactive.findOne(slow(job), Document.class, "one")
                                .block(),
                "reactive-update",
                        job -> reactive.upsert(slowlyMissing(job), Update.update("job", job.id()), "written")
                                .block()));
    }

    private static Query slow(Job job) {
        return where("sleep(" + job.millis() + ") || '" + job + "'");
    }

    /** It matches nothing, so that each upsert adds a document and none waits for another. */
    private static Query slowlyMissing(Job job) {
        return where("sleep(this._id == 1 ? " + job.millis() + " : 0) || false");
    }

    /** The server reads a little ahead, so only the last document is slow. */
    private static Query slowAtEnd(Job job) {
        return where("sleep(this._id == 3 ? " + job.millis() + " : 0) || '" + job + "'")
                .cursorBatchSize(1);
    }

    private static Query slowCount(Job job) {
        Document function = new Document("body", "function() { sleep(" + job.millis() + "); return '" + job + "'; }")
                .append("args", List.of())
                .append("lang", "js");
        return new BasicQuery(new Document("$expr", new Document("$function", function)));
    }

    private static Query where(String script) {
        return new BasicQuery(new Document("$where", script));
    }
}
