package io.github.deadline.it.harm;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.function.Consumer;

/** Just enough of a mail server. It takes the subject of each mail for an id. */
final class SmtpStub {

    private final ServerSocket listener = new ServerSocket(0, 64, InetAddress.getLoopbackAddress());
    private final Consumer<String> subjects;

    SmtpStub(Consumer<String> subjects) throws IOException {
        this.subjects = subjects;
        inBackground(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    private void accept() {
        try {
            while (true) {
                Socket socket = listener.accept();
                inBackground(() -> serve(socket));
            }
        } catch (IOException e) {
            // The tests are over.
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
            OutputStream out = socket.getOutputStream();
            out.write("220 ready\r\n".getBytes(US_ASCII));
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                if (line.equals("DATA")) {
                    out.write("354 go on\r\n".getBytes(US_ASCII));
                    in.lines()
                            .takeWhile(text -> !text.equals("."))
                            .filter(text -> text.startsWith("Subject: "))
                            .forEach(subject -> subjects.accept(subject.substring("Subject: ".length())));
                }
                out.write((line.equals("QUIT") ? "221 bye\r\n" : "250 ok\r\n").getBytes(US_ASCII));
            }
        } catch (IOException e) {
            // The client has gone.
        }
    }

    private static void inBackground(Runnable task) {
        Thread thread = new Thread(task, "smtp");
        thread.setDaemon(true);
        thread.start();
    }
}
