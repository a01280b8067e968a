package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.internal.policy.sql.Catalogue;
import io.github.deadline.internal.policy.sql.Catalogue.Question;
import io.github.deadline.internal.policy.sql.Catalogue.Routine;
import io.github.deadline.internal.policy.sql.CatalogueSql;
import io.github.deadline.internal.policy.sql.Dialect;
import io.github.deadline.internal.policy.sql.Sql;
import io.github.deadline.internal.policy.sql.SqlJudge;
import io.github.deadline.internal.policy.sql.SqlKind;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.Readable;
import io.r2dbc.spi.Statement;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Asks a database what it declares of its routines and tables. Nothing may wait here, so one look at the catalogue
 * gathers the open questions, and the statement is judged after they have been answered.
 */
final class CatalogueQueries implements Catalogue.Source<RuntimeException> {

    private static final Log LOG = LogFactory.getLog(CatalogueQueries.class);
    private static final String SAVEPOINT = "deadline_catalogue";

    private final Connection connection;
    private final PhysicalConnection link;
    private final Catalogue catalogue;
    private final Map<String, Mono<?>> open = new LinkedHashMap<>();
    private final Set<String> asked = new HashSet<>();

    private boolean missesTables;

    CatalogueQueries(Connection connection, PhysicalConnection link, Catalogue catalogue) {
        this.connection = connection;
        this.link = link;
        this.catalogue = catalogue;
    }

    /** Notes what the catalogue has yet to learn before {@code sql} can be judged. */
    void gather(Sql sql) {
        if (SqlJudge.dependsOnCatalogue(sql.kind(), sql, dialect())) {
            sql.calls().forEach(call -> catalogue.routine(call, this));
            if (sql.kind() == SqlKind.DML) {
                sql.tables().forEach(table -> catalogue.lacksRollback(table, this));
            }
        }
    }

    /**
     * Puts the questions that {@code look} raises, and then those that their answers lead it to. Null if there are
     * none. One that fails stays unanswered.
     */
    @Nullable
    Mono<Void> ask(Runnable look) {
        look.run();
        open.keySet().removeAll(asked);
        if (open.isEmpty()) {
            return null;
        }
        asked.addAll(open.keySet());
        Mono<Void> all = Flux.concat(List.<Mono<?>>copyOf(open.values())).then();
        return Mono.defer(() ->
                        dialect() == Dialect.POSTGRESQL && !connection.isAutoCommit() ? withinSavepoint(all) : all)
                .doOnError(failure -> LOG.debug("Could not read the database's catalogue", failure))
                .onErrorComplete(failure -> !link.isSevered())
                .then(Mono.defer(() -> Objects.requireNonNullElse(ask(look), Mono.empty())));
    }

    /** Whether a table was looked up of which it is not known whether it can roll back. */
    boolean missesTables() {
        return missesTables;
    }

    @Override
    public Dialect dialect() {
        return link.dialect();
    }

    @Override
    public @Nullable String database() {
        String database = link.database();
        missesTables |= database == null;
        return database;
    }

    @Override
    public @Nullable Routine routine(String name) {
        open.put(
                "routine " + name,
                query(CatalogueSql.routines(dialect()), List.of(name), CatalogueQueries::isTrue)
                        .reduce(
                                Routine.BUILT_IN,
                                (found, writes) ->
                                        writes || found == Routine.MAY_WRITE ? Routine.MAY_WRITE : Routine.READ_ONLY)
                        .doOnNext(routine -> catalogue.learnRoutine(name, routine)));
        return null;
    }

    @Override
    public @Nullable Set<String> tablesWithoutRollback(String schema) {
        missesTables = true;
        Flux<String> indirect =
                Flux.fromIterable(CatalogueSql.WAYS_TO_OTHER_TABLES).concatMap(sql -> names(sql, schema));
        open.put(
                "schema " + schema,
                names(CatalogueSql.TABLES_WITHOUT_ROLLBACK, schema)
                        .collectList()
                        .flatMapMany(tables -> tables.isEmpty()
                                ? Flux.<String>empty()
                                : Flux.fromIterable(tables).concatWith(indirect))
                        .collect(Collectors.toUnmodifiableSet())
                        .doOnNext(tables -> catalogue.learnTables(schema, tables)));
        return null;
    }

    @Override
    public @Nullable Boolean answer(Question question) {
        open.put(
                question.toString(),
                query(question.sql(), question.parameters(), row -> row.get(0) != null && isTrue(row))
                        .last(false)
                        .onErrorReturn(failure -> CatalogueSql.isDenial(Failures.sqlState(failure)), false)
                        .doOnNext(answer -> catalogue.learn(question, answer)));
        return null;
    }

    /** On PostgreSQL a query that is denied would otherwise abort the application's transaction. */
    private Mono<Void> withinSavepoint(Mono<Void> questions) {
        return Mono.from(connection.createSavepoint(SAVEPOINT))
                .then(questions.onErrorResume(
                        denied -> Mono.from(connection.rollbackTransactionToSavepoint(SAVEPOINT))))
                .then(Mono.defer(() -> Mono.from(connection.releaseSavepoint(SAVEPOINT))));
    }

    private Flux<String> names(String sql, String schema) {
        return query(
                sql,
                List.of(schema),
                row -> String.valueOf(row.get(0, String.class)).toLowerCase(Locale.ROOT));
    }

    private <T> Flux<T> query(String sql, List<String> parameters, Function<Readable, T> mapping) {
        String text = dialect() == Dialect.POSTGRESQL ? sql.replace("?", "$1") : sql;
        return Flux.defer(() -> {
                    Statement statement = connection.createStatement(text);
                    for (int i = 0; i < parameters.size(); i++) {
                        statement.bind(i, parameters.get(i));
                    }
                    return Flux.from(statement.execute());
                })
                .concatMap(result -> result.<T>map(mapping));
    }

    private static boolean isTrue(Readable row) {
        Object value = row.get(0);
        return value instanceof Number number ? number.intValue() != 0 : !Boolean.FALSE.equals(value);
    }
}
