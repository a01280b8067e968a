package io.github.deadline.it.harm;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** The SQL that the handlers of every application here have in common. */
@RestController
class Journal {

    /** Longer than a short budget together with the allowance of a late step. */
    static final double SLOW_SECONDS = 1;

    private final JdbcTemplate jdbc;
    private final String sleep;

    Journal(JdbcTemplate jdbc, @Value("${spring.datasource.url}") String url) {
        this.jdbc = jdbc;
        this.sleep = url.startsWith("jdbc:postgresql") ? "select pg_sleep(?)" : "select sleep(?)";
    }

    @PostMapping("/{route}/quick")
    String quick() {
        read(0);
        add("quick", "quick");
        return "done";
    }

    void add(String id, String step) {
        jdbc.update("insert into entry (id, step) values (?, ?)", id, step);
    }

    void read(double seconds) {
        jdbc.queryForList(sleep, seconds);
    }

    /** Gives the starter every chance to stop the request between an earlier write and this one. */
    void readSlowlyThenAdd(String id, String step) {
        read(SLOW_SECONDS);
        add(id, step);
    }
}
