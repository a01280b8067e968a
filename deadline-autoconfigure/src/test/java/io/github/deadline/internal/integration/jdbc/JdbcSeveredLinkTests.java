package io.github.deadline.internal.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.Deadlines;
import io.github.deadline.Phase;
import io.github.deadline.fixtures.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JdbcSeveredLinkTests {

    @Test
    void callsAfterASwallowedExpiryThatClosedTheLinkFailAsThatExpiry() throws SQLException {
        try (Rig rig = Rig.on(Engine.POSTGRESQL);
                var request = rig.post(60_000);
                Connection connection = rig.pool.getConnection();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("insert into items values (1, 0)");
            rig.proxy.silence();
            try (var scope = Deadlines.within(Duration.ofMillis(300))) {
                assertThatThrownBy(() -> statement.execute("select 1")).matches(Deadlines::isExceeded);
            }
            rig.proxy.restore();

            assertThatThrownBy(() -> connection.prepareStatement("select 1")).matches(Deadlines::isExceeded);

            assertThat(rig.inserted()).isEmpty();
        }
    }

    /** The last of them gets its turn for a cancel when a silent server would long have been given up. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void manyStatementsThatExpireTogetherKeepTheirConnectionsForCleanUp(Engine engine) throws Exception {
        int requests = 5 * Canceller.THREADS;
        ExecutorService threads = Executors.newFixedThreadPool(requests);
        try (Rig rig = Rig.on(engine, pool -> pool.setMaximumPoolSize(requests));
                Connection locker = rig.lockRow()) {
            CyclicBarrier connected =
                    new CyclicBarrier(requests, () -> rig.proxy.delayNewConnections(Duration.ofMillis(150)));
            List<Callable<Integer>> handlers = IntStream.rangeClosed(1, requests)
                    .<Callable<Integer>>mapToObj(id -> () -> {
                        try (Connection connection = rig.pool.getConnection();
                                Statement statement = connection.createStatement()) {
                            statement.execute(rig.sleep(0));
                            connected.await();
                            try (var request = rig.get(Rig.BUDGET)) {
                                Rig.assertExpires(
                                        Phase.SQL,
                                        () -> statement.execute("select n from items where id = 0 for update"));
                                return statement.executeUpdate("insert into items values (" + id + ", 0)");
                            }
                        }
                    })
                    .toList();
            for (Future<Integer> cleanUp : threads.invokeAll(handlers)) {
                assertThat(cleanUp.get()).isOne();
            }
            rig.awaitIdleServer();
        } finally {
            threads.shutdownNow();
        }
    }
}
