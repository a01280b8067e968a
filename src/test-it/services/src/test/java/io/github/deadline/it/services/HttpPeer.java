package io.github.deadline.it.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands for a web service, AWS, a token endpoint and a model. It notices a caller that hangs up. */
final class HttpPeer {

    private static final Pattern LENGTH = Pattern.compile("content-length: (\\d+)");

    private final ServerSocket server = new ServerSocket(0, 500, InetAddress.getLoopbackAddress());

    HttpPeer(ExecutorService threads) throws IOException {
        threads.submit(() -> {
            while (true) {
                Socket line = server.accept();
                threads.submit(() -> serve(line));
            }
        });
    }

    String origin() {
        return "http://127.0.0.1:" + server.getLocalPort();
    }

    private static Object serve(Socket line) throws IOException {
        try (line) {
            String request = read(line.getInputStream());
            Job job = Job.in(request);
            job.note("began");
            if (request.contains("deadline-remaining-ms:")) {
                job.note("had a budget");
            }

            String body = answer(request);
            byte[] reply = ("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: "
                            + body.length() + "\r\n\r\n" + body)
                    .getBytes(UTF_8);
            int early = request.contains("/drip/") ? reply.length - 1 : 0;
            line.getOutputStream().write(reply, 0, early);
            if (hangsUpWithin(line, job.millis())) {
                job.note("abandoned");
            } else {
                job.note("done");
                Job.awaitRelease();
                line.getOutputStream().write(reply, early, reply.length - early);
            }
        }
        return line;
    }

    private static boolean hangsUpWithin(Socket line, int millis) {
        try {
            line.setSoTimeout(Math.max(1, millis));
            return line.getInputStream().read() < 0;
        } catch (IOException failure) {
            return !(failure instanceof SocketTimeoutException);
        }
    }

    private static String read(InputStream in) throws IOException {
        String head = readUntil(in, "\r\n\r\n").toLowerCase(Locale.ROOT);
        Matcher length = LENGTH.matcher(head);
        if (length.find()) {
            return head + new String(in.readNBytes(Integer.parseInt(length.group(1))), UTF_8);
        }
        return head.contains("chunked") ? head + readUntil(in, "0\r\n\r\n") : head;
    }

    private static String readUntil(InputStream in, String end) throws IOException {
        StringBuilder text = new StringBuilder();
        while (text.indexOf(end, Math.max(0, text.length() - end.length())) < 0) {
            int next = in.read();
            if (next < 0) {
                throw new IOException("The request broke off");
            }
            text.append((char) next);
        }
        return text.toString();
    }

    private static String answer(String request) {
        if (request.contains("/token/")) {
            return "{\"access_token\":\"granted\",\"token_type\":\"Bearer\",\"expires_in\":3600}";
        }
        if (request.contains("/keys/")) {
            return OAuthSteps.publicKeys();
        }
        return request.contains("/chat/completions") ? """
                  {"id":"1","object":"chat.completion","created":1,"model":"stub","choices":[{"index":0,
                  "finish_reason":"stop","message":{"role":"assistant","content":"hello"}}],
                  "usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}}""" : "{}";
    }
}
