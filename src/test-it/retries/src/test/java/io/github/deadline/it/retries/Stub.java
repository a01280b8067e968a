package io.github.deadline.it.retries;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;

/** A dependency that answers 500, and keeps each request's {@code Deadline-Attempt}. */
final class Stub implements AutoCloseable {

    final List<String> attempts = new CopyOnWriteArrayList<>();
    private final HttpServer server;

    Stub() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            attempts.add(Objects.toString(exchange.getRequestHeaders().getFirst("Deadline-Attempt"), "1"));
            exchange.sendResponseHeaders(500, -1);
            exchange.close();
        });
        server.start();
    }

    String url(String host) {
        return "http://" + host + ":" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
