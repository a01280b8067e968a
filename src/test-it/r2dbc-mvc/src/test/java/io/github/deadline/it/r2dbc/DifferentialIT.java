package io.github.deadline.it.r2dbc;

import io.github.deadline.differential.Backends;
import io.github.deadline.differential.Comparison;
import io.github.deadline.differential.Sql;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Random handlers that use R2DBC beside JDBC, on stock Boot and with the starter.
 * {@code -Ddifferential.handlers} and {@code -Ddifferential.seed} choose a larger or another run.
 */
@Timeout(value = 60, unit = TimeUnit.MINUTES)
class DifferentialIT {

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aHandlerCompletesOrChangesNothing(Engine engine) throws Exception {
        Comparison.withClients(
                List.of(Use.values()),
                new Ledger(TestDatabase.create(engine)),
                new Ledger(TestDatabase.create(engine)));
    }

    private record Ledger(TestDatabase database) implements Backends {

        Ledger {
            database.execute(new Sql(database.engine()).schema());
        }

        @Override
        public Map<String, Object> settings() {
            return Map.of(
                    "shop.engine",
                    database.engine().name(),
                    "spring.r2dbc.url",
                    database.url().replace("jdbc:", "r2dbc:"),
                    "spring.r2dbc.username",
                    database.user(),
                    "spring.r2dbc.pool.initial-size",
                    1,
                    "spring.r2dbc.pool.max-size",
                    32);
        }

        @Override
        public List<Class<?>> beans() {
            return List.of(Uses.class);
        }

        @Override
        public List<Integer> marks() {
            return Sql.marksIn(database);
        }
    }
}
