package io.github.deadline.it.database;

import org.springframework.dao.QueryTimeoutException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Knows nothing of the starter. */
@RestController
class BoxOffice {

    /** Longer than the budget of any request in these tests. */
    private static final long LATE_MILLIS = 700;

    private final Tickets tickets;
    private final JdbcClient jdbc;

    BoxOffice(Tickets tickets, JdbcClient jdbc) {
        this.tickets = tickets;
        this.jdbc = jdbc;
    }

    @GetMapping("/read-only")
    @Transactional(readOnly = true)
    public int readOnly() {
        return tickets.endless();
    }

    @PostMapping("/quick/{id}")
    @Transactional
    public void quick(@PathVariable long id) {
        tickets.save(new Ticket(id));
    }

    @PostMapping("/swallows/{id}")
    @Transactional
    public void swallows(@PathVariable long id) {
        tickets.saveAndFlush(new Ticket(id));
        try {
            jdbc.sql("select 1 from pg_sleep(100)").query().listOfRows();
        } catch (QueryTimeoutException e) {
            // Carries on to the commit.
        }
    }

    @PostMapping("/flushes-late/{id}")
    @Transactional
    public void flushesLate(@PathVariable long id) throws InterruptedException {
        tickets.save(new Ticket(id));
        Thread.sleep(LATE_MILLIS);
    }

    @PostMapping("/two-transactions/{id}")
    public void twoTransactions(@PathVariable long id) throws InterruptedException {
        tickets.save(new Ticket(id));
        Thread.sleep(LATE_MILLIS);
        tickets.save(new Ticket(id + 1));
    }
}
