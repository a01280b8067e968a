package io.github.deadline.sample.lab;

import java.sql.SQLException;
import java.time.Duration;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/** Changes how long queries take, and how many connections they share. */
@Endpoint(id = "database")
class DatabaseEndpoint {

    private final SlowDatabase database;

    DatabaseEndpoint(SlowDatabase database) {
        this.database = database;
    }

    @WriteOperation
    void set(int queryMillis, int poolSize) throws SQLException {
        database.slowBy(Duration.ofMillis(queryMillis));
        database.resize(poolSize);
    }
}
