package io.github.deadline.it.services;

import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.bson.Document;
import org.opentest4j.TestAbortedException;

/** A private {@code mongod} from the PATH, on a free loopback port. It ends with the JVM. */
final class MongoServer {

    /** Runs the server until standard input closes, which happens even when the JVM is killed. */
    private static final String TETHER = "data=$1; shift; \"$@\" & read -r _; kill -s KILL $!; wait; rm -rf \"$data\"";

    private final int port;
    private final Process process;
    private boolean initiated;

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
        command.add("--setParameter=enableTestCommands=1");
        // Only a replica set has transactions.
        command.add("--replSet=shop");
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(new File("target/mongod.log"))
                .start();
    }

    String uri(String database) {
        return "mongodb://127.0.0.1:" + port + "/" + database;
    }

    /** A client that no application knows, once the server takes writes. */
    synchronized MongoClient connect() {
        require();
        MongoClient client =
                MongoClients.create(uri("admin") + "?directConnection=true&serverSelectionTimeoutMS=100000");
        MongoDatabase admin = client.getDatabase("admin");
        if (!initiated) {
            Document member = new Document("_id", 0).append("host", "127.0.0.1:" + port);
            admin.runCommand(
                    new Document("replSetInitiate", new Document("_id", "shop").append("members", List.of(member))));
            initiated = true;
        }
        await().atMost(Duration.ofSeconds(100))
                .until(() -> admin.runCommand(new Document("hello", 1)).getBoolean("isWritablePrimary"));
        return client;
    }

    /** Skips the calling test where there is no server, or fails it under CI=true. */
    private void require() {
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
