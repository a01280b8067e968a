package io.github.deadline.it.harm;

import io.github.deadline.Deadlines;
import io.github.deadline.spi.InboundScope;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Integrations;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.rabbit.annotation.Queue;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Configuration;

/** A responder that takes its caller's budget on, as the manual shows. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(name = "deadline.enabled", matchIfMissing = true)
class Quotes {

    private final Integration rabbit;

    Quotes(Integrations integrations) {
        this.rabbit = integrations.named("rabbitmq");
    }

    @RabbitListener(queuesToDeclare = @Queue(Shop.QUOTES))
    String quote(Message request) {
        try (InboundScope scope = rabbit.receive("quote", true, request.getMessageProperties()::getHeader)) {
            return Deadlines.current()
                    .map(deadline -> deadline.remaining().toMillis() + " ms")
                    .orElse("no deadline");
        }
    }
}
