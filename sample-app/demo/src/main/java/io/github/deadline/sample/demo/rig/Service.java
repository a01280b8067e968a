package io.github.deadline.sample.demo.rig;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.deadline.sample.lab.SpanBatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;

/** One instance of a service, run from its executable jar. */
public final class Service implements AutoCloseable {

    private static final Path HOME = Path.of(System.getProperty("sample.home", "sample-app"));
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A port stays free until its process has started, so the system may offer it twice. */
    private static final Set<Integer> PORTS_GIVEN = ConcurrentHashMap.newKeySet();

    private static final List<String> JVM_OPTIONS = List.of(
            // Short runs on few cores are over before the optimising compiler has paid for itself.
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xmx384m",
            // On two cores the common pool is too small for CompletableFuture, which then starts a thread a call.
            "-Djava.util.concurrent.ForkJoinPool.common.parallelism=4");

    private final String name;
    private final int port = freePort();

    /** Its own port and threads, so that a service that is drowning can still be asked about it. */
    private final int managementPort = freePort();

    private final Path log;
    private final Map<String, String> settings;
    private volatile Process process;

    Service(String name, Map<String, String> settings) {
        this.name = name;
        this.log = HOME.resolve("demo/target/logs/" + name + "-" + port + ".log");
        this.settings = new HashMap<>(settings);
        this.settings.put("server.port", Integer.toString(port));
        this.settings.put("management.server.port", Integer.toString(managementPort));
        this.settings.put("management.server.address", Loopback.HOST);
        this.settings.put("management.endpoints.web.exposure.include", "*");
        // Only the customers' requests are traced, since they ask for it.
        this.settings.put("management.tracing.sampling.probability", "0");
        this.settings.put("lab.enabled", "true");
        this.process = launch(this.settings);
    }

    /** The host and port that it serves. */
    public String address() {
        return Loopback.HOST + ":" + port;
    }

    public URI actuator(String endpoint) {
        return URI.create("http://" + Loopback.HOST + ":" + managementPort + "/actuator/" + endpoint);
    }

    /** What an actuator endpoint says, as JSON. */
    public String read(String endpoint) {
        return ask("GET", endpoint, "");
    }

    /** All that it has logged. */
    public String log() throws IOException {
        return Files.readString(log);
    }

    /** The process that is running now. */
    public ProcessHandle process() {
        return process.toHandle();
    }

    /** Kills the process and starts another on the same ports, with {@code changes} to its first settings. */
    public void restart(Map<String, String> changes) {
        close();
        Map<String, String> changed = new HashMap<>(settings);
        changed.putAll(changes);
        process = launch(changed);
        awaitReady();
    }

    public void awaitReady() {
        Loopback.await(name + " to start; see " + log, this::isReady);
    }

    /** Sets the most attempts that it makes at each call. */
    public void attempts(int attempts) {
        ask("POST", "attempts", "{\"attempts\":" + attempts + "}");
    }

    /** Adds {@code queryTime} to each use of a connection, and resizes the pool. */
    public void database(Duration queryTime, int poolSize) {
        ask("POST", "database", "{\"queryMillis\":" + queryTime.toMillis() + ",\"poolSize\":" + poolSize + "}");
    }

    SpanBatch collectSpans() {
        try {
            return JSON.readValue(ask("DELETE", "spans", ""), SpanBatch.class);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public String toString() {
        return name;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private boolean isReady() {
        if (!process.isAlive()) {
            throw new IllegalStateException(name + " exited with status " + process.exitValue() + "; see " + log);
        }
        try {
            ask("GET", "health", "");
            return true;
        } catch (CompletionException notListeningYet) {
            return false;
        }
    }

    /** Calls an operation of an actuator endpoint. */
    public String ask(String method, String endpoint, String json) {
        HttpRequest request = HttpRequest.newBuilder(actuator(endpoint))
                .method(method, HttpRequest.BodyPublishers.ofString(json))
                .header("Content-Type", "application/json")
                .timeout(Duration.ofSeconds(60))
                .build();
        HttpResponse<String> reply = Loopback.send(request).join();
        if (reply.statusCode() >= 300) {
            throw new IllegalStateException(request + " got " + reply.statusCode() + "; see " + log);
        }
        return reply.body();
    }

    private Process launch(Map<String, String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_OPTIONS);
        command.add("-jar");
        command.add(HOME.resolve(name + "/target/sample-" + name + ".jar").toString());
        arguments.forEach((key, value) -> command.add("--" + key + "=" + value));
        try {
            Files.createDirectories(log.getParent());
            return new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                    .start();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return PORTS_GIVEN.add(socket.getLocalPort()) ? socket.getLocalPort() : freePort();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
