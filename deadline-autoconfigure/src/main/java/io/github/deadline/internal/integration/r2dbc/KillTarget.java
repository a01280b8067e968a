package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.internal.policy.sql.CancelPolicy;
import io.github.deadline.internal.policy.sql.CatalogueSql;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.R2dbcException;
import io.r2dbc.spi.Result;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.mariadb.r2dbc.api.MariadbConnection;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A MariaDB session, described well enough to cancel its statement and nobody else's. Behind a balancer, the connection
 * that sends {@code KILL QUERY} can reach a server where the id is another session's.
 *
 * @param description how its server sees it, or empty if that is not known. Then no kill is safe.
 */
record KillTarget(long threadId, String description) {

    /** One entry for each open session, which goes when the driver drops that. */
    private static final Map<MariadbConnection, KillTarget> KNOWN = Collections.synchronizedMap(new WeakHashMap<>());

    /** Asks the server how it sees {@code session}. Null if it has been asked, and no failover has followed. */
    static @Nullable Mono<Void> introduction(MariadbConnection session) {
        long id = session.getThreadId();
        KillTarget known = KNOWN.get(session);
        return known != null && known.threadId == id
                ? null
                : describe(session, CatalogueSql.ownSession(id))
                        .onErrorReturn("")
                        .doOnNext(description -> KNOWN.put(session, new KillTarget(id, description)))
                        .then();
    }

    static Mono<Void> cancel(MariadbConnection session, ConnectionFactory unpooled, CancelPolicy policy) {
        return onOwnServer(
                session,
                unpooled,
                (other, id) -> run(other, "kill query " + id)
                        .doFirst(policy::killBegan)
                        .doFinally(signal -> policy.killEnded()));
    }

    /** As {@link #cancel}, but it names the statement, so it hits no other however late it arrives. */
    static Mono<Void> revoke(MariadbConnection session, ConnectionFactory unpooled, BooleanSupplier stillRuns) {
        return onOwnServer(
                session,
                unpooled,
                (other, id) -> describe(other, CatalogueSql.runningQuery(id))
                        // Asked after the look-up, which may have been late enough to see the session's next statement.
                        .filter(query -> !query.isEmpty() && stillRuns.getAsBoolean())
                        .flatMap(query -> run(other, CatalogueSql.killQuery(query)))
                        .onErrorComplete(failure -> failure instanceof R2dbcException error
                                && error.getErrorCode() == CatalogueSql.NO_SUCH_QUERY));
    }

    private static Mono<Void> onOwnServer(
            MariadbConnection session, ConnectionFactory unpooled, BiFunction<Connection, Long, Mono<Void>> kill) {
        KillTarget target = KNOWN.get(session);
        if (target == null || target.description.isEmpty() || target.threadId != session.getThreadId()) {
            return Mono.error(
                    new IllegalStateException("The session is not known well enough to cancel its statement"));
        }
        return Mono.usingWhen(
                        Mono.<Connection>defer(() -> Mono.from(unpooled.create())),
                        other -> target.killFrom(other, kill),
                        Connection::close)
                .retry(CatalogueSql.MOST_SEARCHES - 1);
    }

    private Mono<Void> killFrom(Connection other, BiFunction<Connection, Long, Mono<Void>> kill) {
        return describe(other, CatalogueSql.session(threadId))
                .flatMap(seen -> seen.equals(description)
                        ? kill.apply(other, threadId)
                        : Mono.error(new IllegalStateException("This server does not hold session " + threadId)));
    }

    private static Mono<Void> run(Connection connection, String sql) {
        return Flux.from(connection.createStatement(sql).execute())
                .flatMap(Result::getRowsUpdated)
                .then();
    }

    private static Mono<String> describe(Connection connection, String query) {
        return Flux.<Result>defer(
                        () -> Flux.from(connection.createStatement(query).execute()))
                .flatMap(result -> result.map(row -> String.valueOf(row.get(0, String.class))))
                .last("");
    }
}
