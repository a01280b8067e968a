package io.github.deadline.internal.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.Deadlines;
import io.github.deadline.fixtures.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;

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
}
