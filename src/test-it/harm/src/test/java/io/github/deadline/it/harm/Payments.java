package io.github.deadline.it.harm;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A healthy payment service without the starter. Its paths are {@code /action/id/millis}. */
final class Payments implements AutoCloseable {

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<String> refusedOnce = ConcurrentHashMap.newKeySet();
    private final HttpServer server;
    private final Ledger ledger;

    Payments(Ledger ledger) throws IOException {
        this.ledger = ledger;
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 64);
        server.setExecutor(threads);
        server.createContext("/", this::serve);
        server.start();
    }

    String origin() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            exchange.getRequestBody().readAllBytes();
            String[] path = exchange.getRequestURI().getPath().split("/", 4);
            int status = act(path[1], path[2]);
            Thread.sleep(Integer.parseInt(path[3]));
            exchange.sendResponseHeaders(status, -1);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private int act(String action, String id) {
        if (action.equals("bad-gateway")) {
            ledger.note(id, "attempt");
            return 502;
        }
        if (action.equals("busy-once") && refusedOnce.add(id)) {
            return 503;
        }
        ledger.note(id, "charge");
        return 200;
    }
}
