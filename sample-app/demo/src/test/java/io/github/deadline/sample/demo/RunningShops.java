package io.github.deadline.sample.demo;

import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import io.github.deadline.sample.demo.rig.Shop;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;

/** Shops that all tests share, each started when first needed. Their services end with this JVM. */
enum RunningShops {
    STOCK(() -> Shop.STOCK),
    H2(() -> Map.of("deadline.reporting.server-timing", true, "management.endpoint.deadline.access", "unrestricted")),
    POSTGRESQL(() -> TestDatabase.create(Engine.POSTGRESQL).springProperties());

    /** So that on a busy machine nothing but a test's own budget cuts a request. */
    private static final Map<String, String> LONG_LIMITS = Map.of(
            "spring.http.client.connect-timeout", "30s",
            "spring.http.client.read-timeout", "30s",
            "resilience4j.timelimiter.instances.orders.timeout-duration", "30s",
            "deadline.server.max-budget", "60s",
            "deadline.write-grace", "30s");

    private final SingletonSupplier<Shop> shop;

    RunningShops(Supplier<Map<String, ?>> settings) {
        shop = SingletonSupplier.of(() -> start(settings.get()));
    }

    /** The shop, healthy and idle whatever an earlier test did to it. */
    Shop get() {
        Shop running = shop.obtain();
        running.attempts(3, 3);
        running.recover();
        return running;
    }

    private static Shop start(Map<String, ?> settings) {
        Map<String, String> all = new HashMap<>(LONG_LIMITS);
        settings.forEach((key, value) -> all.put(key, value.toString()));
        Shop shop = new Shop(all);
        shop.warmUp(10);
        return shop;
    }
}
