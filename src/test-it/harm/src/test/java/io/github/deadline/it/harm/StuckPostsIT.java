package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.fixtures.Engine;
import jakarta.persistence.EntityManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Taking care of writes does not give enforcement away: a plain JPA application's stuck POST is still stopped. */
@Execution(ExecutionMode.SAME_THREAD)
class StuckPostsIT {

    @RestController
    @RequestMapping("/{route}")
    static class BoxOffice {

        private final EntityManager entities;

        BoxOffice(EntityManager entities) {
            this.entities = entities;
        }

        @PostMapping("/book")
        @Transactional
        void book(String id) {
            entities.persist(new Entry(id, "booking"));
            entities.find(Seat.class, 1).holder = id;
        }

        /** Each query is quick, but they go on for as long as someone else has the seat. */
        @PostMapping("/poll")
        @Transactional
        void poll(String id) {
            List<?> free = List.of();
            while (free.isEmpty()) {
                free = entities.createNativeQuery("select id from seat for update skip locked")
                        .getResultList();
                entities.createNativeQuery("select 1 from pg_sleep(0.02)").getResultList();
            }
            entities.persist(new Entry(id, "booking"));
        }
    }

    private static final int POOL = 2;

    /** A pause of the machine looks like an unseen write, and rightly makes the starter let a request finish. */
    private static final int TRIES = 5;

    private static final Duration NEAR_THE_DEADLINE = Duration.ofMillis(Caller.SHORT_MILLIS + 800);

    private static Ledger ledger;
    private static Twins app;

    @BeforeAll
    static void start() throws Exception {
        ledger = new Ledger(Engine.POSTGRESQL);
        ledger.database().execute("create table seat (id int primary key, holder text)", "insert into seat values (1)");
        app = Apps.over(ledger)
                .with(Apps.Library.JPA)
                .pool(POOL)
                .start(BoxOffice.class)
                .warmedBy("/book?id=warm")
                .warmedBy("/poll?id=warm");
    }

    @AfterAll
    static void stop() throws Exception {
        app.close();
        ledger.close();
    }

    @ParameterizedTest
    @EnumSource
    void aPostStuckOnARowLockIsRolledBack(Setup setup) throws Exception {
        assertStopped(setup, "/book", StuckPostsIT::lockSeat, "sql", NEAR_THE_DEADLINE);
    }

    @ParameterizedTest
    @EnumSource
    void aPostStuckOnThePoolIsStopped(Setup setup) throws Exception {
        DataSource pool = app.context(setup).getBean(DataSource.class);
        assertStopped(setup, "/book", () -> Obstacle.draining(pool, POOL), "pool", NEAR_THE_DEADLINE);
    }

    @ParameterizedTest
    @EnumSource
    void aPostThatReadsEndlesslyEnds(Setup setup) throws Exception {
        assertStopped(setup, "/poll", StuckPostsIT::lockSeat, "sql", Duration.ofSeconds(5));
    }

    private static Obstacle lockSeat() throws SQLException {
        return Obstacle.locking(ledger.database(), "select id from seat for update");
    }

    /** The control waits until the obstacle is gone, and then books. */
    private static void assertStopped(
            Setup setup, String path, Callable<Obstacle> obstacles, String phase, Duration within) throws Exception {
        boolean stock = setup == Setup.STOCK;
        boolean stopped = false;
        List<Reply> replies = new ArrayList<>();
        while (!stopped && replies.size() < (stock ? 1 : TRIES)) {
            String id = Ledger.newId();
            Obstacle obstacle = obstacles.call();
            CompletableFuture<Reply> pending = app.caller(setup).start("POST", path + "?id=" + id);
            boolean inTime = obstacle.outlasts(pending, stock ? NEAR_THE_DEADLINE : within);
            Reply reply = pending.join();
            replies.add(reply);
            // The seat is free only once the request's transaction has ended.
            lockSeat().close();
            ledger.assertAllOrNothing(setup, id, reply, "booking");
            stopped = inTime
                    && reply.status() == 504
                    && reply.header("Deadline-Exceeded").equals(phase);
        }
        assertThat(stopped).as("stopped in time: %s", replies).isEqualTo(!stock);
    }
}
