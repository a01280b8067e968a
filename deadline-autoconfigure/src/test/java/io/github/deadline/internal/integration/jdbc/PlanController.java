package io.github.deadline.internal.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.Deadlines;
import io.github.deadline.fixtures.TestDatabase;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Carries out a plan of writes, each of which adds rows under the request's id. */
@RestController
final class PlanController {

    /** About how long each wait in a plan takes. */
    static final int WAIT_MILLIS = 3;

    /** One part of a plan, with the rows that it adds and the waits that it holds. */
    enum Part {
        PAUSE(0, 1),
        READ(0, 1),
        INSERT(1, 0),
        BATCH(3, 0),
        READING_TRANSACTION(0, 1),
        TRANSACTION(5, 3),
        SWALLOWING_TRANSACTION(2, 2),
        TRANSACTION_WITH_CALLBACK(2, 2);

        final int rows;
        final int waits;

        Part(int rows, int waits) {
            this.rows = rows;
            this.waits = waits;
        }
    }

    private static final String INSERT = "insert into entries values (?)";

    private final JdbcTemplate jdbc;
    private final TransactionTemplate tx;
    private final String slowRead;

    PlanController(JdbcTemplate jdbc, TransactionTemplate tx, TestDatabase database) {
        this.jdbc = jdbc;
        this.tx = tx;
        this.slowRead = switch (database.engine()) {
            case POSTGRESQL -> "select 0 from pg_sleep(0.00" + WAIT_MILLIS + ")";
            case MARIADB, CONNECTOR_J -> "select sleep(0.00" + WAIT_MILLIS + ")";
            case H2 -> "select count(*) from system_range(1, 10000) where rand() < 0";
        };
    }

    @RequestMapping("/plan")
    void carryOut(@RequestParam int id, @RequestParam List<Part> parts) {
        parts.forEach(part -> carryOut(part, id));
    }

    private void carryOut(Part part, int id) {
        switch (part) {
            case PAUSE -> pause();
            case READ -> read();
            case INSERT -> jdbc.update(INSERT, id);
            case BATCH -> batch(id);
            case READING_TRANSACTION -> tx.executeWithoutResult(status -> read());
            case TRANSACTION ->
                tx.executeWithoutResult(status -> {
                    jdbc.update(INSERT, id);
                    read();
                    batch(id);
                    pause();
                    jdbc.update(INSERT, id);
                    pause();
                });
            case SWALLOWING_TRANSACTION ->
                tx.executeWithoutResult(status -> {
                    jdbc.update(INSERT, id);
                    swallowingExpiry(this::read);
                    pause();
                    swallowingExpiry(() -> jdbc.update(INSERT, id));
                });
            case TRANSACTION_WITH_CALLBACK ->
                tx.executeWithoutResult(status -> {
                    jdbc.update(INSERT, id);
                    TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                        @Override
                        public void afterCommit() {
                            read();
                            jdbc.update(INSERT, id);
                        }
                    });
                    pause();
                });
        }
    }

    private void read() {
        // MariaDB's sleep() can answer a kill with 1, and no error.
        assertThat(jdbc.queryForObject(slowRead, Integer.class)).isZero();
    }

    private void batch(int id) {
        jdbc.batchUpdate(INSERT, Collections.nCopies(Part.BATCH.rows, new Object[] {id}));
    }

    private static void pause() {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(WAIT_MILLIS));
    }

    private static void swallowingExpiry(Runnable work) {
        try {
            work.run();
        } catch (DataAccessException e) {
            if (!Deadlines.isExceeded(e)) {
                throw e;
            }
        }
    }
}
