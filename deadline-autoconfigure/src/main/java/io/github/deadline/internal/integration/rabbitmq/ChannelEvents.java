package io.github.deadline.internal.integration.rabbitmq;

import static java.util.Objects.requireNonNullElseGet;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MetricsCollector;
import com.rabbitmq.client.NoOpMetricsCollector;
import io.github.deadline.internal.support.instrument.JoinedWrites;
import io.github.deadline.internal.support.instrument.LightProxies;
import io.github.deadline.internal.support.instrument.LightProxies.Call;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Wait.Kind;
import io.github.deadline.spi.Work;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.rabbit.connection.ChannelProxy;
import org.springframework.amqp.rabbit.connection.RabbitResourceHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Notices writes from the client's metrics collector, which hears of each on the calling thread, whichever template or
 * channel made it. Spring's connection factory has final methods, so it cannot be wrapped.
 */
final class ChannelEvents implements LightProxies.Interceptor {

    private final Integration rabbit;

    private ChannelEvents(Integration rabbit) {
        this.rabbit = rabbit;
    }

    /** The collector that is there still gets every event. Safe to repeat. */
    static void install(ConnectionFactory client, Integration rabbit) {
        MetricsCollector own = requireNonNullElseGet(client.getMetricsCollector(), NoOpMetricsCollector::new);
        if (!own.toString().equals(ChannelEvents.class.getName())) {
            client.setMetricsCollector((MetricsCollector) LightProxies.ofInterfaces(own, new ChannelEvents(rabbit)));
        }
    }

    @Override
    public @Nullable Object intercept(Call call) throws Throwable {
        switch (call.name()) {
            case "toString" -> {
                return ChannelEvents.class.getName();
            }
            case "basicPublish", "basicPublishFailure" -> wrote(rabbit.current(), call);
            case "consumedMessage", "basicAck", "basicNack", "basicReject" -> {
                // A listener's container does these all the time, and for no request.
                Work work = rabbit.current();
                if (work.hasDeadline()) {
                    wrote(work, call);
                }
            }
            default -> {}
        }
        return call.proceed();
    }

    private static void wrote(Work work, Call event) {
        if (event.arguments()[0] instanceof Channel channel && commitsWithSpringsTransaction(channel)) {
            JoinedWrites.countAtCommit(work);
        } else {
            work.begin(Kind.COMMIT).close();
        }
    }

    private static boolean commitsWithSpringsTransaction(Channel channel) {
        return TransactionSynchronizationManager.isSynchronizationActive()
                && TransactionSynchronizationManager.getResourceMap().values().stream()
                        .anyMatch(resource -> resource instanceof RabbitResourceHolder holder
                                && holder.getChannel() instanceof ChannelProxy bound
                                && bound.isTransactional()
                                && bound.getChannelNumber() == channel.getChannelNumber()
                                && bound.getConnection().equals(channel.getConnection()));
    }
}
