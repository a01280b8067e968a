package io.github.deadline.sample.demo;

import static org.awaitility.Awaitility.await;

import io.github.deadline.sample.demo.rig.Customers;
import io.github.deadline.sample.demo.rig.Shop;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The faults of {@link FullDrillIT} that one request shows, however busy the machine is. */
class ShortDrillIT {

    @ParameterizedTest
    @EnumSource(names = {"SLOW_QUERY", "HUNG_DEPENDENCY"})
    void theLogAndTheEndpointNameTheCause(Fault fault) throws Exception {
        Shop shop = RunningShops.H2.get();
        Customers customers = new Customers(shop.inventory(), Duration.ofSeconds(1), Fault.PATIENCE);
        OnCall onCall = new OnCall(shop.inventory());
        // Neither fault touches the database's server.
        try (AutoCloseable staged = fault.stage(shop, null)) {
            await().atMost(Fault.PATIENCE).pollInSameThread().untilAsserted(() -> {
                fault.send(customers).join();
                onCall.assertNames(fault);
            });
        } finally {
            shop.endFaults();
        }
    }
}
