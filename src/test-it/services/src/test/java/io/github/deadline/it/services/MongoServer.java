package io.github.deadline.it.services;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** A private {@code mongod} from the PATH, on a free loopback port. It ends with the JVM. */
final class MongoServer {

    /** Runs the server until standard input closes, which happens even when the JVM is killed. */
    private static final String TETHER = "data=$1; shift; \"$@\" & read -r _; kill -s KILL $!; wait; rm -rf \"$data\"";

    private final int port;
    private final Process process;

    /** Does not wait for the server, which starts while other tests run. */
    MongoServer() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Optional<Path> program = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, "mongod"))
                .filter(Files::isExecutable)
                .findFirst();
        process = program.isPresent() ? start(program.get()) : null;
    }

    private Process start(Path program) throws IOException {
        String data = Files.createTempDirectory("deadline-mongod").toString();
        List<String> command = new ArrayList<>(List.of("sh", "-c", TETHER, "sh", data, program.toString()));
        command.addAll(List.of("--dbpath=" + data, "--port=" + port, "--bind_ip=127.0.0.1", "--nounixsocket"));
        command.addAll(List.of("--wiredTigerCacheSizeGB=0.25", "--setParameter=diagnosticDataCollectionEnabled=false"));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(new File("target/mongod.log"))
                .start();
    }

    String uri() {
        return "mongodb://127.0.0.1:" + port + "/shop";
    }

    /** Skips the calling test where there is no server, or fails it under CI=true. */
    void require() {
        if (process == null) {
            String message = "mongod is not on the PATH";
            if (Boolean.parseBoolean(System.getenv("CI"))) {
                throw new IllegalStateException(message + ", and CI must run the tests that need it");
            }
            System.err.println("Skipped: " + message);
            throw new TestAbortedException(message);
        }
    }
}
