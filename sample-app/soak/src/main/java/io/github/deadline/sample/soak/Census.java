package io.github.deadline.sample.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.deadline.sample.demo.rig.Service;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What is alive in one service. Counting objects from outside needs no hook in the starter, and trusts no counter. */
final class Census {

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern CLASS_ROW = Pattern.compile("(?m)^ *\\d+: +(\\d+) +(\\d+) +(\\S+)");

    /** The pools of Tomcat, the JDK's client, Reactor and Spring AMQP, which keep a spare thread for a minute. */
    private static final Pattern LIBRARY_WORKER = Pattern.compile(
            "http-nio-.*-exec-\\d+|HttpClient-\\d+-Worker-\\d+|boundedElastic-\\d+|rabbitConnectionFactory\\d+");

    /** Lettuce and the common pool start these at need, up to a fixed number, and keep them. */
    private static final Pattern LASTING_WORKER =
            Pattern.compile("lettuce-\\w+Loop-\\d+-\\d+|ForkJoinPool.commonPool-.*");

    private final Service service;
    private final List<MatchResult> classes;

    /** Collects the service's garbage. */
    Census(Service service) {
        this.service = service;
        String histogram = jcmd(service.process(), "GC.class_histogram");
        this.classes = CLASS_ROW.matcher(histogram).results().toList();
        if (classes.isEmpty()) {
            throw new IllegalStateException("jcmd gave no histogram of " + service + ": " + histogram);
        }
    }

    /** Fails if the service has not loaded each of these classes, whose counts would then always be 0. */
    static void requireLoaded(Service service, String... names) {
        String loaded = jcmd(service.process(), "VM.class_hierarchy");
        for (String name : names) {
            if (!loaded.contains(name + "/")) {
                throw new IllegalStateException(service + " has no class " + name);
            }
        }
    }

    /** The live instances of the class with this name. */
    long instances(String name) {
        return classes.stream()
                .filter(row -> row.group(3).equals(name))
                .mapToLong(row -> Long.parseLong(row.group(1)))
                .sum();
    }

    long heapKilobytes() {
        return classes.stream().mapToLong(row -> Long.parseLong(row.group(2))).sum() / 1024;
    }

    /** The names of all threads but the lasting or idle workers of other libraries' pools. */
    List<String> threads() {
        List<String> names = new ArrayList<>();
        for (JsonNode thread : read("threaddump").required("threads")) {
            String name = thread.required("threadName").asText();
            boolean idle = thread.findValuesAsText("methodName").contains("getTask");
            if (!(idle && LIBRARY_WORKER.matcher(name).matches())
                    && !LASTING_WORKER.matcher(name).matches()) {
                names.add(name);
            }
        }
        return names;
    }

    /** Connections that are lent out, and borrowers that wait for one. */
    long loans() {
        long loans = 0;
        for (JsonNode pool : read("poolwait").required("pools")) {
            loans += pool.required("active").asLong() + pool.required("waiting").asLong();
        }
        return loans;
    }

    private JsonNode read(String endpoint) {
        try {
            return JSON.readTree(service.read(endpoint));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String jcmd(ProcessHandle process, String command) {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        try (var output = new ProcessBuilder(jcmd.toString(), Long.toString(process.pid()), command)
                .redirectErrorStream(true)
                .start()
                .getInputStream()) {
            return new String(output.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
