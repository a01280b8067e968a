package io.github.deadline.benchmarks.overload;

import io.github.deadline.benchmarks.overload.Guards.Guard;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jmh.infra.Blackhole;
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
    static final int SDK_MILLIS = 280;
    private static final int LOCK_MILLIS = 1500;
    private static final int STUCK_MILLIS = 5000;

    private final Guard guard;
    private final Callees callees;
    private final AtomicInteger split = new AtomicInteger();
    private final int row = ThreadLocalRandom.current().nextInt();
    private volatile long lockedUntil = System.nanoTime();
    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;
    private final AtomicInteger slowQueries = new AtomicInteger();
    private volatile int slowdown = 1;
    private volatile boolean draining;

    Routes(Guard guard, Callees callees, JdbcTemplate jdbc, PlatformTransactionManager transactions) {
        this.callees = callees;
        jdbc.update("insert into hot values (?, 0)", row);
        this.guard = guard;
        this.jdbc = jdbc;
        this.transaction = new TransactionTemplate(transactions);
        transaction.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
    }

    static String path(int route, Work work, int millis) {
        return "/r%d?route=%1$d&work=%s&millis=%d".formatted(route, work, millis);
    }

    /** Queries wait as they would behind a lock. A real one would hold up the peers that run beside this one. */
    @GetMapping("/lock")
    void lock() {
        lockedUntil = System.nanoTime() + LOCK_MILLIS * 1_000_000L;
    }

    /** How many requests have published and then failed. */
    @GetMapping("/split")
    String split() {
        return split.toString();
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
            case PUBLISH -> publish(millis);
            case HOT_ROW ->
                transaction.executeWithoutResult(status -> {
                    jdbc.update("update hot set n = n + 1 where id = ?", row);
                    query(millis);
                });
            case APACHE_POOL, NETTY_POOL, THIRD_PARTY, ROOMY_CALLEE -> callees.call(work, millis * slowdown);
            case SLEEP, HEALTHY -> sleep(millis);
            case COMPUTE -> compute(millis);
            case FOUR_CALLS -> callees.callBelow(4, Work.ONE_QUERY, millis);
            case TWO_CALLS -> callees.callBelow(2, Work.ONE_QUERY, millis);
            case TWO_BY_TWO_CALLS -> callees.callBelow(2, Work.TWO_CALLS, millis);
        }
    }

    private void publish(int millis) {
        sleep(SDK_MILLIS);
        try {
            write(() -> query(millis));
        } catch (RuntimeException failure) {
            split.incrementAndGet();
            throw failure;
        }
    }

    private static void sleep(int millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    /** It counts processor time, so that it takes longer when it has to share a core. */
    private void compute(int millis) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long end = threads.getCurrentThreadCpuTime() + millis * 1_000_000L;
        while (!draining && threads.getCurrentThreadCpuTime() < end) {
            Blackhole.consumeCPU(10_000);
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
        long locked = Math.max(0, lockedUntil - System.nanoTime()) / 1_000_000;
        jdbc.query(QUERY, result -> {}, draining ? 0 : stuck ? STUCK_MILLIS : millis * slowdown + (int) locked);
    }
}
