package io.github.deadline.it.cloud;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A service on a bare socket, so that it sees exactly what was sent and when the caller hung up. */
final class Backend {

    /** Long enough for a warm call on a busy machine. */
    static final long BUDGET_MILLIS = 700;

    static final int DOWNLOAD_BYTES = 200_000;

    private static final String WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

    private static final List<Call> CALLS = new CopyOnWriteArrayList<>();
    private static final AtomicInteger PATHS = new AtomicInteger();
    private static final ServerSocket SERVER = listen();

    /** {@code closed} completes when the caller closes a connection that still owes it something. */
    record Call(String path, Map<String, String> headers, String body, CompletableFuture<Void> closed) {

        long budgetMillis() {
            return Long.parseLong(headers.get("Deadline-Remaining-Ms"));
        }
    }

    private Backend() {}

    static String url() {
        return "http://127.0.0.1:" + SERVER.getLocalPort();
    }

    /** A path of its own, whose last part says how to answer. */
    static String path(String behaviour) {
        return PATHS.incrementAndGet() + "-" + behaviour;
    }

    static List<Call> calls(String path) {
        return CALLS.stream().filter(call -> call.path().endsWith("/" + path)).toList();
    }

    private static ServerSocket listen() {
        try {
            ServerSocket server = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
            start(() -> {
                while (true) {
                    Socket socket = server.accept();
                    start(() -> serve(socket));
                }
            });
            return server;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void serve(Socket socket) throws Exception {
        try (socket) {
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
            Call call = read(in);
            CALLS.add(call);
            try {
                if (!answer(call, socket.getOutputStream())) {
                    in.skip(Long.MAX_VALUE);
                    call.closed().complete(null);
                }
            } catch (IOException reset) {
                call.closed().complete(null);
            }
        }
    }

    private static Call read(BufferedReader in) throws IOException {
        String path = in.readLine().split(" ")[1];
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = in.readLine(); !line.isEmpty(); line = in.readLine()) {
            String[] header = line.split(":", 2);
            headers.merge(header[0], header[1].strip(), (first, second) -> first + "," + second);
        }
        StringBuilder body = new StringBuilder();
        if (headers.containsKey("Transfer-Encoding")) {
            while (Integer.parseInt(in.readLine(), 16) > 0) {
                body.append(in.readLine());
            }
            in.readLine();
        }
        for (int left = Integer.parseInt(headers.getOrDefault("Content-Length", "0")); left > 0; left--) {
            body.append((char) in.read());
        }
        return new Call(path, headers, body.toString(), new CompletableFuture<>());
    }

    /** Returns whether the answer is whole. */
    private static boolean answer(Call call, OutputStream out) throws Exception {
        String behaviour = call.path().substring(call.path().lastIndexOf('-') + 1);
        switch (behaviour) {
            case "ok" -> reply(out, 200, "", "fine");
            case "broken" -> reply(out, 500, "", "broken");
            case "final" -> reply(out, 500, "Deadline-Retry: no\r\n", "broken");
            case "expired" -> reply(out, 504, "Deadline-Exceeded: sql\r\nDeadline-Retry: no\r\n", "late");
            case "flaky" -> {
                long seen = CALLS.stream()
                        .filter(each -> each.path().equals(call.path()))
                        .count();
                reply(out, seen == 1 ? 500 : 200, "", "fine");
            }
            case "busy0", "busy50" -> reply(out, 429, "Retry-After: " + behaviour.substring(4) + "\r\n", "busy");
            case "drop" -> out.close();
            case "stall" -> {
                return false;
            }
            case "nobody" -> {
                send(out, head(200, "Content-Type: text/plain\r\nContent-Length: 1000000\r\n"));
                return false;
            }
            case "events" -> pause(out, head(200, "Content-Type: text/event-stream\r\n"), "data:late\n\n");
            case "slow" -> pause(out, "", head(200, "Content-Length: 4\r\n") + "late");
            case "quiet" -> pause(out, head(200, "Content-Length: 4\r\n"), "late");
            case "download" -> {
                String half = "x".repeat(DOWNLOAD_BYTES / 2);
                pause(out, head(200, "Content-Length: " + DOWNLOAD_BYTES + "\r\n") + half, half);
            }
            case "socket" -> {
                pause(out, upgrade(call), "\u0081\u0004late");
                return false;
            }
            default -> reply(out, 404, "", behaviour);
        }
        return true;
    }

    private static String upgrade(Call call) throws NoSuchAlgorithmException {
        byte[] key = (call.headers().get("Sec-WebSocket-Key") + WEBSOCKET_GUID).getBytes(ISO_8859_1);
        String accept = Base64.getEncoder()
                .encodeToString(MessageDigest.getInstance("SHA-1").digest(key));
        return "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                + "Sec-WebSocket-Accept: " + accept + "\r\n\r\n";
    }

    private static void pause(OutputStream out, String early, String late) throws Exception {
        send(out, early);
        Thread.sleep(BUDGET_MILLIS + 300);
        send(out, late);
    }

    private static void reply(OutputStream out, int status, String headers, String body) throws IOException {
        send(
                out,
                head(status, headers + "Content-Type: text/plain\r\nContent-Length: " + body.length() + "\r\n") + body);
    }

    private static String head(int status, String headers) {
        return "HTTP/1.1 " + status + " Status\r\nConnection: close\r\n" + headers + "\r\n";
    }

    private static void send(OutputStream out, String text) throws IOException {
        out.write(text.getBytes(ISO_8859_1));
        out.flush();
    }

    private static void start(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (Exception failure) {
                throw new IllegalStateException(failure);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private interface Work {
        void run() throws Exception;
    }
}
