package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.internal.policy.sql.CancelPolicy;
import io.github.deadline.internal.policy.sql.Dialect;
import io.r2dbc.postgresql.api.PostgresqlConnection;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.mariadb.r2dbc.api.MariadbConnection;
import reactor.core.publisher.Mono;

/** Where the R2DBC drivers differ. A driver's types are touched only once a factory has shown it to be there. */
enum Driver {
    POSTGRESQL("PostgreSQL", Dialect.POSTGRESQL) {
        /** It completes when the server has closed the cancel's connection, and so has signalled the session. */
        @Override
        Mono<Void> cancel(Connection physical, ConnectionFactory unpooled, CancelPolicy policy) {
            return ((PostgresqlConnection) physical).cancelRequest();
        }

        /** A statement with no parameters goes as a simple query, which can fail and yet be applied. */
        @Override
        boolean reportsCancelledWrites(Form form) {
            return form.isSingle() && form.bindings() == 1;
        }
    },

    MARIADB("MariaDB", Dialect.MYSQL) {
        @Override
        Mono<Void> cancel(Connection physical, ConnectionFactory unpooled, CancelPolicy policy) {
            return KillTarget.cancel((MariadbConnection) physical, unpooled, policy);
        }

        /** The answer is in the result. Rows cannot be read ahead, and the application might not read them. */
        @Override
        boolean reportsCancelledWrites(Form form) {
            return form.isSingle() && !form.givesRows();
        }

        @Override
        Mono<Void> revoke(
                Connection physical, ConnectionFactory unpooled, BooleanSupplier stillRuns, CancelPolicy policy) {
            return KillTarget.revoke((MariadbConnection) physical, unpooled, stillRuns);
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
    abstract Mono<Void> cancel(Connection physical, ConnectionFactory unpooled, CancelPolicy policy);

    /** As {@link #cancel}, for an auto-commit write whose connection stays open if the cancel goes unanswered. */
    Mono<Void> revoke(Connection physical, ConnectionFactory unpooled, BooleanSupplier stillRuns, CancelPolicy policy) {
        return cancel(physical, unpooled, policy);
    }

    /** Whether such a write fails as cancelled if, and only if, a cancel has undone it. */
    boolean reportsCancelledWrites(Form form) {
        return form.isSingle();
    }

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
