package io.github.deadline.benchmarks.overload;

import io.github.deadline.fixtures.TestDatabase;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts and stops applications in a {@link ServerProcess}. */
final class Servers implements AutoCloseable {

    private final TestDatabase database;
    private final Process process;
    private final List<ThirdParty> thirdParties = new ArrayList<>();
    private final BufferedWriter commands;
    private final BufferedReader replies;

    Servers(TestDatabase database) throws IOException {
        this.database = database;
        this.process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        // The optimising compiler would take one of the cores for most of a run.
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseG1GC",
                        "-XX:MaxGCPauseMillis=20",
                        "-Xms2g",
                        "-Xmx4g",
                        "-Dcsp.sentinel.log.dir=src/benchmarks/target/sentinel",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ServerProcess.class.getName())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        this.commands = process.outputWriter();
        this.replies = process.inputReader();
    }

    /** Starts an application with all that it calls, and returns the ports of its instances. */
    List<Integer> start(Peer peer, Scenario scenario) throws IOException {
        ThirdParty thirdParty = new ThirdParty(scenario.capacity());
        thirdParties.add(thirdParty);
        int below = 0;
        for (int service = 0; service < scenario.work.servicesBelow(); service++) {
            below = start(peer, scenario, thirdParty, below);
        }
        List<Integer> ports = new ArrayList<>();
        for (int instance = 0; instance < scenario.instances; instance++) {
            ports.add(start(peer, scenario, thirdParty, below));
        }
        return ports;
    }

    /** Stops the whole process for a moment, as a garbage collection does. */
    void pause(int millis) {
        String command = "kill -STOP %d; sleep %s; kill -CONT %1$d".formatted(process.pid(), millis / 1000.0);
        try {
            new ProcessBuilder("sh", "-c", command).start().onExit().join();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private int start(Peer peer, Scenario scenario, ThirdParty thirdParty, int below) throws IOException {
        List<String> words = new ArrayList<>(List.of(
                peer.name(),
                String.valueOf(scenario.handSize != null ? scenario.handSize : scenario.capacity()),
                String.valueOf(scenario.routes()),
                "--capacity=" + scenario.capacity(),
                "--third-party=" + thirdParty.port(),
                "--below=" + below,
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--server.shutdown=immediate",
                "--spring.main.banner-mode=off",
                "--logging.level.root=off",
                "--spring.datasource.hikari.maximum-pool-size=" + scenario.poolSize));
        database.springProperties().forEach((key, value) -> words.add("--" + key + "=" + value));
        words.addAll(peer.settings());
        words.addAll(scenario.settings);
        return Integer.parseInt(ask(String.join(" ", words)));
    }

    void stopAll() throws IOException {
        ask(ServerProcess.STOP);
        thirdParties.forEach(ThirdParty::close);
        thirdParties.clear();
    }

    private String ask(String command) throws IOException {
        commands.write(command + "\n");
        commands.flush();
        for (String line = replies.readLine(); line != null; line = replies.readLine()) {
            if (line.startsWith(ServerProcess.REPLY)) {
                return line.substring(ServerProcess.REPLY.length());
            }
        }
        throw new IOException("The server process ended during: " + command);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
