package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.internal.policy.sql.CatalogueSql;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.Result;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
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

    static Mono<Void> cancel(MariadbConnection session, ConnectionFactory unpooled) {
        KillTarget target = KNOWN.get(session);
        if (target == null || target.description.isEmpty() || target.threadId != session.getThreadId()) {
            return Mono.error(
                    new IllegalStateException("The session is not known well enough to cancel its statement"));
        }
        return Mono.usingWhen(
                        Mono.<Connection>defer(() -> Mono.from(unpooled.create())), target::killFrom, Connection::close)
                .retry(CatalogueSql.MOST_SEARCHES - 1);
    }

    private Mono<Void> killFrom(Connection other) {
        return describe(other, CatalogueSql.session(threadId))
                .flatMapMany(seen -> seen.equals(description)
                        ? other.createStatement("kill query " + threadId).execute()
                        : Mono.<Result>error(
                                new IllegalStateException("This server does not hold session " + threadId)))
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
