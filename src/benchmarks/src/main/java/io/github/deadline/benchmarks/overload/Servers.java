package io.github.deadline.benchmarks.overload;

import io.github.deadline.fixtures.TestDatabase;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts and stops applications in a {@link ServerProcess}. */
final class Servers implements AutoCloseable {

    private final TestDatabase database;
    private final Process process;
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

    /** Returns the new application's port. */
    int start(Peer peer, Scenario scenario) throws IOException {
        List<String> words = new ArrayList<>(List.of(
                peer.name(),
                String.valueOf(scenario.poolSize),
                String.valueOf(scenario.routes()),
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
