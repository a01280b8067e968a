package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.internal.policy.sql.Dialect;
import io.r2dbc.postgresql.api.PostgresqlConnection;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.mariadb.r2dbc.api.MariadbConnection;
import reactor.core.publisher.Mono;

/** Where the R2DBC drivers differ. A driver's types are touched only once a factory has shown it to be there. */
enum Driver {
    POSTGRESQL("PostgreSQL", Dialect.POSTGRESQL) {
        /** It completes when the server has closed the cancel's connection, and so has signalled the session. */
        @Override
        Mono<Void> cancel(Connection physical, ConnectionFactory unpooled) {
            return ((PostgresqlConnection) physical).cancelRequest();
        }
    },

    MARIADB("MariaDB", Dialect.MYSQL) {
        @Override
        Mono<Void> cancel(Connection physical, ConnectionFactory unpooled) {
            return KillTarget.cancel((MariadbConnection) physical, unpooled);
        }

        @Override
        @Nullable
        Mono<Void> introduction(Connection physical) {
            return physical instanceof MariadbConnection session ? KillTarget.introduction(session) : null;
        }

        @Override
        @Nullable
        String database(Connection physical) {
            return physical instanceof MariadbConnection session ? session.getDatabase() : null;
        }
    };

    private final String product;
    private final Dialect dialect;

    Driver(String product, Dialect dialect) {
        this.product = product;
        this.dialect = dialect;
    }

    static @Nullable Driver named(String product) {
        return Arrays.stream(values())
                .filter(driver -> driver.product.equals(product))
                .findFirst()
                .orElse(null);
    }

    Dialect dialect() {
        return dialect;
    }

    /** Asks the server to stop what the session is running. It fails where no cancel is sure to reach only that. */
    abstract Mono<Void> cancel(Connection physical, ConnectionFactory unpooled);

    /** What must run in a session before its statements can be cancelled, or null for nothing. */
    @Nullable
    Mono<Void> introduction(Connection physical) {
        return null;
    }

    /** The database that unqualified tables are in, where that matters and is known. */
    @Nullable
    String database(Connection physical) {
        return null;
    }
}
