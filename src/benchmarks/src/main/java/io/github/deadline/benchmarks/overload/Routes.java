package io.github.deadline.benchmarks.overload;

import io.github.deadline.benchmarks.overload.Guards.Guard;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The application under load. Its queries sleep, so that the pool is the limit and the processor is not. */
@RestController
final class Routes {

    static final String QUERY = "select pg_sleep(?::int / 1000.0)";
    static final int STUCK_EVERY = 50;
    private static final int STUCK_MILLIS = 5000;

    private final Guard guard;
    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;
    private final AtomicInteger slowQueries = new AtomicInteger();
    private volatile int slowdown = 1;
    private volatile boolean draining;

    Routes(Guard guard, JdbcTemplate jdbc, PlatformTransactionManager transactions) {
        this.guard = guard;
        this.jdbc = jdbc;
        this.transaction = new TransactionTemplate(transactions);
        transaction.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
    }

    @GetMapping("/ping")
    void ping() {}

    @GetMapping("/slow")
    void slow(@RequestParam int factor) {
        slowdown = factor;
    }

    /** Mapped once for each route. */
    ResponseEntity<Void> serve(@RequestParam int route, @RequestParam Work work, @RequestParam int millis) {
        boolean served = !draining && guard.run(route, () -> perform(work, millis));
        return new ResponseEntity<>(served ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE);
    }

    /** Lets a backlog go quickly once the measurement is over. */
    void drain() {
        draining = true;
    }

    private void perform(Work work, int millis) {
        switch (work) {
            case ONE_QUERY -> query(millis);
            case THREE_BORROWS -> {
                query(millis / 3);
                query(millis / 3);
                query(millis / 3);
            }
            case TRANSACTION -> write(() -> query(millis));
            case NESTED ->
                write(() -> {
                    query(millis / 2);
                    write(() -> query(millis / 2));
                });
        }
    }

    private void write(Runnable then) {
        transaction.executeWithoutResult(status -> {
            jdbc.update("insert into orders default values");
            then.run();
        });
    }

    private void query(int millis) {
        boolean stuck = slowdown > 1 && slowQueries.incrementAndGet() % STUCK_EVERY == 0;
        jdbc.query(QUERY, row -> {}, draining ? 0 : stuck ? STUCK_MILLIS : millis * slowdown);
    }
}
