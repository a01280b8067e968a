package com.example.fax;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.deadline.spi.Integrations;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** An application that sends faxes to a gateway of its own on loopback. */
@EnableAutoConfiguration
@RestController
class Office implements AutoCloseable {

    /** How long the gateway takes over each command, which is longer than any budget here. */
    static final int GATEWAY_MILLIS = 1_200;

    final List<String> log = new CopyOnWriteArrayList<>();

    private final ServerSocket gateway = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ObjectProvider<Fax> fax;

    Office(ObjectProvider<Fax> fax) throws IOException {
        this.fax = fax;
        threads.submit(() -> {
            while (true) {
                Socket line = gateway.accept();
                threads.submit(() -> serve(line));
            }
        });
    }

    @Bean
    static Fax fax() {
        return (line, command) -> {
            line.getOutputStream().write((command + "\n").getBytes(UTF_8));
            return reader(line).readLine();
        };
    }

    @Bean
    static FaxIntegration faxIntegration(Integrations integrations) {
        return new FaxIntegration(integrations);
    }

    @RequestMapping("/fax")
    String run(@RequestParam("commands") List<String> commands) throws IOException {
        StringJoiner replies = new StringJoiner(",");
        for (String command : commands) {
            try (Socket line = new Socket(gateway.getInetAddress(), gateway.getLocalPort())) {
                replies.add(fax.getObject().exchange(line, command));
            }
        }
        return replies.toString();
    }

    private Object serve(Socket line) throws IOException {
        try (line) {
            BufferedReader in = reader(line);
            String command = in.readLine();
            line.setSoTimeout(GATEWAY_MILLIS);
            try {
                in.read();
                log.add(command + " abandoned");
            } catch (SocketTimeoutException stillThere) {
                log.add(command + " done");
                line.getOutputStream().write((command.equals("JUNK") ? "REFUSED\n" : "OK\n").getBytes(UTF_8));
            }
        }
        return line;
    }

    private static BufferedReader reader(Socket line) throws IOException {
        return new BufferedReader(new InputStreamReader(line.getInputStream(), UTF_8));
    }

    @Override
    public void close() throws IOException {
        gateway.close();
        threads.shutdownNow();
    }
}
