package io.github.deadline.it.harm;

import io.github.deadline.differential.Comparison;
import io.github.deadline.fixtures.TcpProxy;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Random handlers that use Redis, the brokers and mail over links that stall, on stock Boot and with the starter.
 * {@code -Ddifferential.handlers} and {@code -Ddifferential.seed} choose a larger or another run.
 */
@Timeout(value = 60, unit = TimeUnit.MINUTES)
class DifferentialIT {

    @Test
    void aHandlerCompletesOrChangesNothing() throws Exception {
        Servers servers = Running.shop().servers;
        Destinations stock = new Destinations(servers, "stock");
        Destinations starter = new Destinations(servers, "starter");
        List<TcpProxy> links = List.of(
                servers.link(Technology.REDIS),
                servers.link(Technology.KAFKA),
                servers.link(Technology.RABBITMQ),
                servers.link(Technology.JMS),
                stock.mailLink(),
                starter.mailLink());

        try (Stalls stalls = new Stalls(links)) {
            Comparison.withClients(List.of(Use.values()), stock, starter);
        }
    }
}
