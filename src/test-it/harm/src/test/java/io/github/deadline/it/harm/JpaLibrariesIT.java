package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.fixtures.Engine;
import jakarta.persistence.EntityManager;
import java.sql.Connection;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import javax.sql.DataSource;
import org.hibernate.engine.spi.SessionImplementor;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.ClassPathResource;
import org.springframework.integration.jdbc.lock.DefaultLockRepository;
import org.springframework.integration.jdbc.lock.JdbcLockRegistry;
import org.springframework.integration.jdbc.lock.LockRepository;
import org.springframework.jdbc.datasource.init.ScriptUtils;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Libraries that hold JDBC objects, or retry on JDBC's errors, behave as they do on stock Boot. */
class JpaLibrariesIT {

    @Configuration(proxyBeanMethods = false)
    static class Locks {

        @Bean
        DefaultLockRepository lockRepository(DataSource source) {
            return new DefaultLockRepository(source);
        }

        @Bean
        JdbcLockRegistry lockRegistry(LockRepository repository) {
            return new JdbcLockRegistry(repository);
        }
    }

    @RestController
    @RequestMapping("/{route}")
    static class Imports {

        private final EntityManager entities;
        private final JdbcLockRegistry locks;

        Imports(EntityManager entities, JdbcLockRegistry locks) {
            this.entities = entities;
            this.locks = locks;
        }

        @RequestMapping("/locks-late")
        void locksLate(String id, int millis) throws InterruptedException {
            entities.find(Entry.class, 1);
            Thread.sleep(millis);
            Lock lock = locks.obtain(id);
            lock.lock();
            try {
                entities.find(Entry.class, 2);
            } finally {
                lock.unlock();
            }
        }

        @PostMapping("/import")
        @Transactional
        String importMany(String id) {
            for (int i = 0; i < ROWS; i++) {
                entities.persist(new Entry(id, "line"));
            }
            boolean open = entities.unwrap(SessionImplementor.class)
                    .getJdbcCoordinator()
                    .getLogicalConnection()
                    .getResourceRegistry()
                    .hasRegisteredResources();
            return open ? "statements are open" : "no statement is open";
        }
    }

    private static final int ROWS = 200;

    private static Ledger ledger;
    private static Twins app;

    @BeforeAll
    static void start() throws Exception {
        ledger = new Ledger(Engine.POSTGRESQL);
        try (Connection connection = ledger.database().connect()) {
            ScriptUtils.executeSqlScript(
                    connection, new ClassPathResource("org/springframework/integration/jdbc/schema-postgresql.sql"));
        }
        app = Apps.over(ledger)
                .with(Apps.Library.JPA)
                .start(Locks.class, Imports.class)
                .warmedBy("/locks-late?id=warm&millis=0");
    }

    @AfterAll
    static void stop() throws Exception {
        app.close();
        ledger.close();
    }

    @ParameterizedTest
    @CsvSource({"STOCK, GET", "DEFAULTS, GET", "STOCK, POST", "DEFAULTS, POST", "NO_GUESSES, POST"})
    void aLateRequestThatTakesARegistryLockEndsAndFreesIt(Setup setup, String method) {
        String path = "/locks-late?id=" + Ledger.newId();

        app.caller(setup).admitted(method, path + "&millis=800").assertAnsweredOrExpired(setup);

        // A lock that was left behind would be free only after its ten seconds to live.
        assertThat(app.caller(setup).patient().start(method, path + "&millis=0"))
                .succeedsWithin(Duration.ofSeconds(6))
                .returns(200, Reply::status);
    }

    @ParameterizedTest
    @CsvSource({"STOCK, false", "DEFAULTS, false", "DEFAULTS, true"})
    void identityInsertsLeaveNoStatementOpen(Setup setup, boolean withBudget) {
        Caller caller =
                withBudget ? app.caller(setup).patient() : app.caller(setup).withoutBudget();
        String id = Ledger.newId();

        assertThat(caller.post("/import?id=" + id).body()).isEqualTo("no statement is open");
        assertThat(ledger.steps(id)).hasSize(ROWS);
    }
}
