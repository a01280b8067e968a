package io.github.deadline.differential;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A payment service, and a broker with a protocol of its own. Both apply a write at once and acknowledge it later. */
final class Vendors implements AutoCloseable {

    private static final int BACKLOG = 500;

    private final Queue<Integer> marks = new ConcurrentLinkedQueue<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final InetAddress loopback = InetAddress.getByName("127.0.0.1");
    private final HttpServer payments = HttpServer.create(new InetSocketAddress(loopback, 0), BACKLOG);
    private final ServerSocket broker = new ServerSocket(0, BACKLOG, loopback);

    Vendors() throws IOException {
        payments.createContext("/", this::pay);
        payments.setExecutor(threads);
        payments.start();
        threads.submit(() -> {
            while (true) {
                Socket client = broker.accept();
                threads.submit(() -> acknowledge(client));
            }
        });
    }

    String paymentUrl(Step step) {
        String action = step.kind() == Step.Kind.PAYMENT ? "charge" : "decline";
        return "http://127.0.0.1:%d/%s/%d/%d"
                .formatted(payments.getAddress().getPort(), action, step.id(), step.millis());
    }

    /** The broker's client, which the starter knows nothing of. */
    void publish(Step step) {
        try (Socket socket = new Socket(loopback, broker.getLocalPort())) {
            socket.getOutputStream()
                    .write(ByteBuffer.allocate(8)
                            .putInt(step.id())
                            .putInt(step.millis())
                            .array());
            new DataInputStream(socket.getInputStream()).readByte();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<Integer> marks() {
        return List.copyOf(marks);
    }

    private void pay(HttpExchange exchange) throws IOException {
        try (exchange) {
            exchange.getRequestBody().readAllBytes();
            String[] path = exchange.getRequestURI().getPath().split("/");
            boolean charged = path[1].equals("charge");
            if (charged) {
                marks.add(Integer.valueOf(path[2]));
            }
            Thread.sleep(Integer.parseInt(path[3]));
            exchange.sendResponseHeaders(charged ? 204 : 502, -1);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Void acknowledge(Socket client) throws IOException, InterruptedException {
        try (client) {
            DataInputStream in = new DataInputStream(client.getInputStream());
            marks.add(in.readInt());
            Thread.sleep(in.readInt());
            new DataOutputStream(client.getOutputStream()).writeByte(0);
            return null;
        }
    }

    @Override
    public void close() throws IOException {
        payments.stop(0);
        broker.close();
        threads.shutdownNow();
    }
}
