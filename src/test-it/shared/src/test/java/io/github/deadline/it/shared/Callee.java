package io.github.deadline.it.shared;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.Map;
import java.util.TreeMap;

/** The service that an app calls. The test plays it by hand, one call at a time. */
final class Callee implements AutoCloseable {

    private static final int PATIENCE_MILLIS = 20_000;

    private final ServerSocket server = new ServerSocket(0, 10, InetAddress.getByName("127.0.0.1"));

    Callee() throws IOException {
        server.setSoTimeout(PATIENCE_MILLIS);
    }

    String url() {
        return "http://127.0.0.1:" + server.getLocalPort();
    }

    Call nextCall() throws IOException {
        Socket socket = server.accept();
        socket.setSoTimeout(PATIENCE_MILLIS);
        BufferedReader input = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
        input.readLine();
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = input.readLine(); !line.isEmpty(); line = input.readLine()) {
            String[] header = line.split(": ?", 2);
            headers.put(header[0], header[1]);
        }
        return new Call(socket, headers);
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    record Call(Socket socket, Map<String, String> headers) {

        void answer() throws IOException {
            try (socket) {
                String reply = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 2\r\n\r\nok";
                socket.getOutputStream().write(reply.getBytes(US_ASCII));
            }
        }

        /** Stalls, and returns whether the caller hung up. */
        boolean isAbandoned() throws IOException {
            try (socket) {
                socket.getInputStream().readAllBytes();
                return true;
            } catch (SocketException reset) {
                return true;
            } catch (SocketTimeoutException stillWaiting) {
                return false;
            }
        }
    }
}
