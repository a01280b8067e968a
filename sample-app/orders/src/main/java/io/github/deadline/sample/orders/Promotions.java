package io.github.deadline.sample.orders;

import java.util.Optional;
import org.springframework.context.annotation.Profile;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.stereotype.Component;

/** Keeps each event's special booking fee, and each customer's orders, in Redis. */
@Component
@Profile("messaging")
class Promotions {

    private static final int MOST_ORDERS = 10;

    private final StringRedisTemplate redis;

    Promotions(StringRedisTemplate redis) {
        this.redis = redis;
    }

    Optional<Integer> feeCents(long eventId) {
        return Optional.ofNullable(redis.opsForValue().get("fee:" + eventId)).map(Integer::valueOf);
    }

    boolean hasReachedLimit(String customer) {
        Long orders = redis.opsForSet().size("orders:" + customer);
        return orders != null && orders >= MOST_ORDERS;
    }

    /** A set and not a counter, since Lettuce sends a command again after it reconnects. */
    void count(Order order) {
        redis.opsForSet().add("orders:" + order.customer(), order.id().toString());
    }
}
