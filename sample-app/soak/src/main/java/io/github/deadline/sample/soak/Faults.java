package io.github.deadline.sample.soak;

import io.github.deadline.fixtures.DatabaseServer;
import io.github.deadline.fixtures.TcpProxy;
import io.github.deadline.sample.demo.rig.Service;
import io.github.deadline.sample.demo.rig.Shop;
import io.github.deadline.sample.demo.rig.Venue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** What goes wrong. {@code network} lies between the services and their database. */
record Faults(Shop shop, Traffic traffic, DatabaseServer database, TcpProxy network, Messaging messaging) {

    /** With queries this slow, inventory's pool serves 50 requests a second. */
    private static final Duration SLOW_QUERY = Duration.ofMillis(80);

    /** Most orders then get past their read of Redis, and the usual budget ends between their row and their event. */
    private static final Duration SLOW_REDIS = Duration.ofMillis(200);

    private static final int SURGE_PER_SECOND = 100;
    private static final Duration LONGEST_SURGE = Duration.ofSeconds(10);

    /** After 30 s Spring Boot stops waiting for requests, which would hide one that hangs. */
    private static final int SHUTDOWN_SECONDS = 29;

    /** The faults that the processes must outlive, by name. */
    List<Map.Entry<String, Timed>> round() {
        return List.of(
                Map.entry("surge", this::surge),
                Map.entry("database restart", this::restartDatabase),
                Map.entry("slow Redis", this::slowRedis),
                Map.entry("silent database, restored", hold -> silence(network, hold, link -> {})),
                Map.entry("silent broker, restored", hold -> silence(messaging.brokerLink(), hold, link -> {})),
                Map.entry("stalled dependency", this::stallVenues),
                Map.entry("silent Redis, reset", hold -> silence(messaging.redisLink(), hold, TcpProxy::cut)),
                Map.entry("silent database, reset", hold -> silence(network, hold, TcpProxy::cut)),
                Map.entry("silent broker, reset", hold -> silence(messaging.brokerLink(), hold, TcpProxy::cut)));
    }

    void shutDown(Service service) throws InterruptedException {
        keepRequestsInFlight();
        ProcessHandle process = service.process();
        process.destroy();
        try {
            process.onExit().get(SHUTDOWN_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw new IllegalStateException(service + " did not shut down in " + SHUTDOWN_SECONDS + " s", e);
        }
        service.restart(Map.of());
    }

    void kill(Service service) throws InterruptedException {
        keepRequestsInFlight();
        service.restart(Map.of());
    }

    private void keepRequestsInFlight() throws InterruptedException {
        shop.inventory().database(SLOW_QUERY, Shop.POOL_SIZE);
        shop.arena().become(Venue.Condition.taking(300));
        Thread.sleep(1000);
    }

    private void surge(Duration hold) {
        shop.inventory().database(SLOW_QUERY, Shop.POOL_SIZE);
        traffic.send(SURGE_PER_SECOND, hold.compareTo(LONGEST_SURGE) < 0 ? hold : LONGEST_SURGE);
    }

    private void restartDatabase(Duration hold) throws InterruptedException {
        keepRequestsInFlight();
        database.stop();
        Thread.sleep(hold.toMillis());
        database.start();
    }

    private void silence(TcpProxy link, Duration hold, Consumer<TcpProxy> atTheEnd) throws InterruptedException {
        keepRequestsInFlight();
        link.silence();
        Thread.sleep(hold.toMillis());
        atTheEnd.accept(link);
        link.restore();
    }

    private void slowRedis(Duration hold) throws InterruptedException {
        messaging.redisLink().delayReplies(SLOW_REDIS);
        Thread.sleep(hold.toMillis());
        messaging.redisLink().restore();
    }

    private void stallVenues(Duration hold) throws InterruptedException {
        shop.arena().become(Venue.Condition.STALLED);
        shop.theatre().become(Venue.Condition.STALLED);
        Thread.sleep(hold.toMillis());
    }

    interface Timed {
        void last(Duration hold) throws InterruptedException;
    }
}
