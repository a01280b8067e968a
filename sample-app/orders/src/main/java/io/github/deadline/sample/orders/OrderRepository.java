package io.github.deadline.sample.orders;

import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

@Repository
class OrderRepository {

    private final JdbcClient jdbc;

    OrderRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    void save(Order order) {
        jdbc.sql("insert into orders (id, event_id, customer, seats) values (:id, :eventId, :customer, :seats)")
                .paramSource(order)
                .update();
    }

    List<Order> forEvent(long eventId) {
        return jdbc.sql("select id, event_id, customer, seats from orders where event_id = ?")
                .param(eventId)
                .query(Order.class)
                .list();
    }
}
