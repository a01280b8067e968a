package io.github.deadline.sample.orders;

import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Tells other systems of each order, through RabbitMQ. A listener binds its own queue to the topic. */
@Component
@Profile("messaging")
class Announcer {

    private static final long CONFIRMATION_MILLIS = 60_000;

    private final RabbitTemplate rabbit;

    Announcer(RabbitTemplate rabbit) {
        this.rabbit = rabbit;
    }

    /** Returns once the broker has the event. */
    void announce(Order order) {
        rabbit.invoke(channel -> {
            channel.convertAndSend("amq.topic", "order.placed", order.id().toString());
            channel.waitForConfirmsOrDie(CONFIRMATION_MILLIS);
            return order;
        });
    }
}
