package io.github.deadline.internal.integration.idempotency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.awaitility.Awaitility.await;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.autoconfigure.DeadlineInboundAutoConfiguration;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TcpProxy;
import io.github.deadline.fixtures.TestDatabase;
import io.github.deadline.internal.integration.idempotency.KeyTable.Claim;
import io.github.deadline.internal.integration.servlet.DeadlineServletAutoConfiguration;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import io.github.deadline.testing.TestBudgets;
import io.github.deadline.testing.TestSettings;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

class IdempotencyStoreTests {

    private static final String ROUTE = "deadline.idempotency.routes[0].pattern=/orders";
    private static final AutoConfigurations STARTER = AutoConfigurations.of(
            DeadlineAutoConfiguration.class,
            DeadlineInboundAutoConfiguration.class,
            DeadlineServletAutoConfiguration.class,
            DeadlineIdempotencyAutoConfiguration.class);

    private final WebApplicationContextRunner app = new WebApplicationContextRunner().withConfiguration(STARTER);

    @Test
    void aClaimWhoseAcknowledgementWasLostIsFreed() throws Exception {
        TestDatabase database = TestDatabase.create(Engine.POSTGRESQL);
        AtomicReference<DataSource> source = new AtomicReference<>(direct(database));
        var store = new IdempotencyStore(
                source::get,
                TestBudgets.runtime(Clock.system()),
                TestSettings.bind().idempotency());
        store.start();
        try (TcpProxy link = TcpProxy.to(database.server().port());
                Connection linked = DriverManager.getConnection(database.url(link), database.user(), "")) {
            source.set(new SingleConnectionDataSource(linked, false));
            link.delayReplies(Duration.ofMinutes(1));
            var claim =
                    new FutureTask<>(() -> store.claim(new Claim("id", null, "ann", "payload", 1), Nanos.UNLIMITED));
            new Thread(claim).start();
            await().until(() -> rows(database) == 1);
            source.set(direct(database));
            link.cut();
            assertThatException().isThrownBy(claim::get);
            await().until(() -> rows(database) == 0);
        } finally {
            store.stop();
        }
    }

    @Test
    void withNoRouteNothingIsInstalled() {
        app.run(context -> assertThat(context).doesNotHaveBean(IdempotencyStore.class));
    }

    @Test
    void theTableIsMadeInTheNamedDataSource() {
        TestDatabase keys = TestDatabase.create(Engine.H2);
        app.withPropertyValues(ROUTE, "deadline.idempotency.data-source=keys")
                .withBean("orders", DataSource.class, () -> direct(TestDatabase.create(Engine.H2)))
                .withBean("keys", DataSource.class, () -> direct(keys))
                .run(context -> assertThat(rows(keys)).isZero());
    }

    @Test
    void routesThatCannotBeHonouredStopStartUp() {
        app.withPropertyValues(ROUTE)
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("need a DataSource"));
        new ReactiveWebApplicationContextRunner()
                .withConfiguration(STARTER)
                .withPropertyValues(ROUTE)
                .run(context ->
                        assertThat(context).getFailure().hasStackTraceContaining("needs a servlet application"));
    }

    private static DataSource direct(TestDatabase database) {
        return new DriverManagerDataSource(database.url(), database.user(), database.password());
    }

    private static int rows(TestDatabase database) {
        return new JdbcTemplate(direct(database))
                .queryForObject("SELECT COUNT(*) FROM deadline_idempotency", Integer.class);
    }
}
