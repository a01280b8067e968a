package io.github.deadline.benchmarks.clients;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Writes prepared replies to sockets. A real server's time would hide the client's added cost. */
final class BareServer implements AutoCloseable {

    static final int SMALL = 200;
    static final int LARGE = 10_000_000;

    private static final Map<String, byte[]> REPLIES = Map.of(
            "/small", reply(SMALL, SMALL),
            "/large", reply(LARGE, LARGE),
            "/stall-in-body", reply(LARGE, SMALL));

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();

    BareServer() throws IOException {
        var unused = threads.submit(this::accept);
    }

    /** A path with no prepared reply is never answered. */
    URI uri(String path) {
        return URI.create("http://127.0.0.1:" + listener.getLocalPort() + path);
    }

    private Void accept() throws IOException {
        while (true) {
            Socket socket = listener.accept();
            var unused = threads.submit(() -> serve(socket));
        }
    }

    private static Socket serve(Socket socket) throws IOException {
        try (socket) {
            socket.setTcpNoDelay(true);
            BufferedReader lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
            String path = "";
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith("GET ")) {
                    path = line.substring(4, line.lastIndexOf(' '));
                } else if (line.isEmpty()) {
                    socket.getOutputStream().write(REPLIES.getOrDefault(path, new byte[0]));
                }
            }
            return socket;
        }
    }

    private static byte[] reply(int promised, int sent) {
        byte[] head = ("HTTP/1.1 200 OK\r\nContent-Type: application/octet-stream\r\nContent-Length: " + promised
                        + "\r\n\r\n")
                .getBytes(US_ASCII);
        return Arrays.copyOf(head, head.length + sent);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
