package io.github.deadline.sample.demo.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A venue's box office, the leaf of the chain. It ignores deadlines, as a partner's server would. */
public final class Venue implements AutoCloseable {

    private static final byte[] PRICE = "{\"cents\":4500}".getBytes(UTF_8);

    static {
        // The server writes headers and body apart, and Nagle's algorithm would put 40 ms between them.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private final long eventId;
    private final HttpServer server;
    private final ScheduledExecutorService replies = Executors.newSingleThreadScheduledExecutor();
    private final Random failures = new Random(1);
    private final AtomicLong calls = new AtomicLong();
    private volatile Condition condition = Condition.HEALTHY;

    Venue(long eventId) {
        this.eventId = eventId;
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        server.createContext("/prices", this::take);
        server.start();
    }

    /** How a venue answers: after {@code latency}, and with a 500 for a {@code failureRate} of its calls. */
    public record Condition(Duration latency, double failureRate) {

        public static final Condition HEALTHY = new Condition(Duration.ZERO, 0);
        public static final Condition FLAKY = new Condition(Duration.ZERO, 0.02);
        public static final Condition DEAD = new Condition(Duration.ZERO, 1);
        public static final Condition STALLED = new Condition(Duration.ofSeconds(5), 0);

        public static Condition taking(long millis) {
            return new Condition(Duration.ofMillis(millis), 0);
        }
    }

    public void become(Condition condition) {
        this.condition = condition;
    }

    /** The number of calls since this was last asked. */
    public long collectCalls() {
        return calls.getAndSet(0);
    }

    /** The shop's path to the event held here. */
    public String event() {
        return "/events/" + eventId;
    }

    /** The shop's path that ends in a call to this venue. */
    public String quote() {
        return event() + "/quote";
    }

    String address() {
        return Loopback.HOST + ":" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
        replies.shutdownNow();
    }

    private void take(HttpExchange exchange) {
        calls.incrementAndGet();
        Condition now = condition;
        boolean fails = failures.nextDouble() < now.failureRate();
        Future<?> unused =
                replies.schedule(() -> reply(exchange, fails), now.latency().toNanos(), TimeUnit.NANOSECONDS);
    }

    private static void reply(HttpExchange exchange, boolean fails) {
        try (exchange) {
            if (fails) {
                exchange.sendResponseHeaders(500, -1);
            } else {
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, PRICE.length);
                exchange.getResponseBody().write(PRICE);
            }
        } catch (IOException callerHungUp) {
            // That is what a caller should do with a stalled venue.
        }
    }
}
