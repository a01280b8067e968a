package io.github.deadline.sample.inventory;

import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

@Repository
class EventRepository {

    private final JdbcClient jdbc;

    EventRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    Optional<Event> find(long id) {
        return jdbc.sql("select id, name, venue, seats_left from events where id = ?")
                .param(id)
                .query(Event.class)
                .optional();
    }

    /** Returns whether that many seats were left. */
    @Transactional
    boolean reserve(long id, int seats) {
        int updated = jdbc.sql("update events set seats_left = seats_left - ? where id = ? and seats_left >= ?")
                .params(seats, id, seats)
                .update();
        if (updated == 0) {
            return false;
        }
        jdbc.sql("insert into reservations (event_id, seats) values (?, ?)")
                .params(id, seats)
                .update();
        return true;
    }
}
