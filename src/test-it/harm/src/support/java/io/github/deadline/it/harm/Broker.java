package io.github.deadline.it.harm;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands in for Redis, Kafka and the like: it takes a write from a socket at once, and acknowledges it later. */
final class Broker implements AutoCloseable {

    private final ServerSocket listener = new ServerSocket(0, 512, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Ledger ledger;

    Broker(Ledger ledger) throws IOException {
        this.ledger = ledger;
        threads.execute(this::accept);
    }

    /** The client library, which the starter knows nothing of. */
    static void write(int port, String id, String step, int acknowledgeMillis) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write((id + " " + step + " " + acknowledgeMillis + "\n").getBytes(US_ASCII));
            if (socket.getInputStream().read() < 0) {
                throw new IOException("The write was not acknowledged");
            }
        }
    }

    int port() {
        return listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }

    private void accept() {
        try {
            while (true) {
                Socket socket = listener.accept();
                threads.execute(() -> serve(socket));
            }
        } catch (IOException e) {
            // The listener was closed.
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            String line = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII)).readLine();
            String[] words = line.split(" ", 3);
            ledger.note(words[0], words[1]);
            Thread.sleep(Integer.parseInt(words[2]));
            socket.getOutputStream().write('+');
        } catch (IOException | InterruptedException e) {
            // The client has gone or the test is over, and the write stands.
        }
    }
}
