package io.github.deadline.it.r2dbc;

import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.differential.Clients;
import io.github.deadline.differential.Operation;
import io.github.deadline.differential.PlainWiring;
import io.github.deadline.differential.Sql;
import io.github.deadline.fixtures.Engine;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import java.util.function.Consumer;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.connection.SingleConnectionFactory;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/** Ordinary application code for each {@link Use}. A mark is a row. */
@Import({Uses.Wiring.class, PlainWiring.class})
class Uses implements Clients {

    private final ConnectionFactory pool;
    private final DatabaseClient database;
    private final TransactionalOperator transaction;
    private final Sql sql;

    Uses(ConnectionFactory pool, @Value("${shop.engine}") Engine engine) {
        this.pool = pool;
        this.database = DatabaseClient.create(pool);
        this.transaction = TransactionalOperator.create(new R2dbcTransactionManager(pool));
        this.sql = new Sql(engine);
    }

    @Override
    public void run(Operation operation, int step, int millis, Runnable body) {
        switch ((Use) operation) {
            case READ -> read(database, millis).block();
            case READS_SIDE_BY_SIDE ->
                Mono.when(read(database, millis), read(database, millis / 2)).block();
            case READ_IN_TRANSACTION ->
                transaction.transactional(read(database, millis)).block();
            case INSERT -> insert(database, step, millis).block();
            case INSERT_WITHOUT_PARAMETERS ->
                database.sql(insertOf("" + step, millis)).then().block();
            case INSERT_RETURNING ->
                rows(database.sql(insertOf(":step", millis) + " returning step").bind("step", step))
                        .block();
            case WRITING_FUNCTION ->
                rows(database.sql("select note(:step)").bind("step", step)).block();
            case INSERT_IN_TRANSACTION ->
                transaction
                        .transactional(read(database, 0).then(insert(database, step, millis)))
                        .block();
            case WRITE_FIRST ->
                inTransaction(own -> {
                    insert(own, step, millis).block();
                    body.run();
                });
            default ->
                inTransaction(own -> {
                    read(own, millis).block();
                    body.run();
                    insert(own, step, 0).block();
                });
        }
    }

    /** By hand, so that the blocking work in between stays on the handler's thread. */
    private void inTransaction(Consumer<DatabaseClient> work) {
        Connection connection = Mono.from(pool.create()).block();
        try {
            Mono.from(connection.beginTransaction()).block();
            work.accept(DatabaseClient.create(new SingleConnectionFactory(connection, pool.getMetadata(), true)));
            Mono.from(connection.commitTransaction()).block();
        } catch (RuntimeException failure) {
            Mono.from(connection.rollbackTransaction()).onErrorComplete().block();
            throw failure;
        } finally {
            Mono.from(connection.close()).block();
        }
    }

    private Mono<Void> read(DatabaseClient client, int millis) {
        return rows(client.sql(sql.read(millis)));
    }

    private Mono<Void> insert(DatabaseClient client, int step, int millis) {
        return client.sql(insertOf(":step", millis)).bind("step", step).then();
    }

    private String insertOf(String step, int millis) {
        return sql.insert(millis).replace("?", step);
    }

    private static Mono<Void> rows(DatabaseClient.GenericExecuteSpec query) {
        return query.fetch().all().then();
    }

    @Override
    public boolean leftBehind(Operation operation, int step) {
        return false;
    }

    static class Wiring {

        /** Boot makes no data source for an application that has a connection factory. */
        @Bean
        @ConfigurationProperties("spring.datasource.hikari")
        HikariDataSource dataSource(
                @Value("${spring.datasource.url}") String url, @Value("${spring.datasource.username}") String user) {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(url);
            pool.setUsername(user);
            return pool;
        }
    }
}
