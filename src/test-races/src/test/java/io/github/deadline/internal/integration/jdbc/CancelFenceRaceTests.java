package io.github.deadline.internal.integration.jdbc;

import static org.junit.jupiter.api.Assertions.assertFalse;

import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.policy.sql.CancelPolicy;
import io.github.deadline.internal.policy.sql.Catalogue;
import io.github.deadline.internal.policy.sql.SqlKind;
import io.github.deadline.testing.Race;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A query returns just as it is being stopped. Nothing meant for it may reach the connection's next user. */
class CancelFenceRaceTests {

    /** Lincheck takes the loops that generate a proxy's class for a livelock. */
    @BeforeAll
    static void generateProxyClasses() {
        new Server().as(Connection.class);
        new Server().as(Statement.class);
    }

    @Test
    void noCancelArrivesAfterItsStatementHasReturned() {
        Race.explore(race -> query(race, () -> race.clock().advance(Race.BUDGET)));
    }

    @Test
    void noSocketIsClosedAfterItsStatementHasReturned() {
        Race.explore(race -> query(race, () -> {
            race.clock().advance(Race.BUDGET);
            race.forkTimer(Duration.ofNanos(CancelPolicy.SILENCE_NANOS));
        }));
    }

    private static void query(Race race, Runnable whileItRuns) throws SQLException, InterruptedException {
        Server server = new Server();
        Canceller canceller = new Canceller(race.clock(), race::fork, race::fork);
        StatementExecutor session = new StatementExecutor(
                server.as(Connection.class), race.runtime(), canceller, new Catalogue(race.clock()));
        try (DeadlineScope scope = ThreadScope.open(race.newBudget())) {
            session.execute(SqlKind.READ, server.as(Statement.class), () -> {
                whileItRuns.run();
                return null;
            });
        } catch (SQLTimeoutException stopped) {
            // Either side may win.
        }
        server.returned = true;
        race.join();

        assertFalse(server.hitTheNextUser, "hit the next user");
    }

    /** Plays the driver's connection and statement. */
    private static final class Server implements InvocationHandler {

        private volatile boolean returned;
        private volatile boolean closed;
        private volatile boolean hitTheNextUser;

        <T> T as(Class<T> type) {
            return type.cast(Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, this));
        }

        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) {
            return switch (method.getName()) {
                case "equals" -> proxy == arguments[0];
                case "hashCode" -> 0;
                case "toString" -> "server";
                case "getAutoCommit" -> true;
                case "isWrapperFor" -> false;
                case "getFetchSize" -> 0;
                case "cancel" -> stop(false);
                case "abort" -> stop(true);
                default -> throw new AssertionError(method);
            };
        }

        private Object stop(boolean close) {
            // A connection that was closed in time has no next user.
            if (returned && !closed) {
                hitTheNextUser = true;
            }
            if (close) {
                closed = true;
            }
            return null;
        }
    }
}
