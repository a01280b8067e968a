package io.github.deadline.benchmarks.startup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Starts one application in fresh JVMs, by turns with and without the starter's jar. The argument is how often. */
public final class StartupBenchmark {

    private static final List<String> FIGURES = List.of("Elapsed ms", "Main thread's CPU ms", "Classes loaded");

    private StartupBenchmark() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        int pairs = args.length == 0 ? 11 : Integer.parseInt(args[0]);
        String with = System.getProperty("java.class.path");
        String without = Stream.of(with.split(File.pathSeparator))
                .filter(entry -> !entry.contains("deadline-autoconfigure") && !entry.contains("deadline-core"))
                .collect(joining(File.pathSeparator));
        List<long[]> stock = new ArrayList<>();
        List<long[]> starter = new ArrayList<>();
        for (int pair = 0; pair < pairs; pair++) {
            stock.add(start(without));
            starter.add(start(with));
        }
        System.out.println("| Figure | Without | With | Added: median (quartiles) |\n|---|---|---|---|");
        for (int index = 0; index < FIGURES.size(); index++) {
            long[] before = column(stock, index);
            long[] after = column(starter, index);
            long[] added = IntStream.range(0, pairs)
                    .mapToLong(pair -> after[pair] - before[pair])
                    .toArray();
            System.out.printf(
                    "| %s | %d | %d | %d (%d to %d) |%n",
                    FIGURES.get(index),
                    quartile(before, 2),
                    quartile(after, 2),
                    quartile(added, 2),
                    quartile(added, 1),
                    quartile(added, 3));
        }
    }

    private static long[] start(String classPath) throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process app = new ProcessBuilder(java, "-cp", classPath, StartingApp.class.getName())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String output = new String(app.getInputStream().readAllBytes(), UTF_8);
        if (app.waitFor() != 0) {
            throw new IllegalStateException("The application did not start: " + output);
        }
        return Stream.of(output.strip().split(" ")).mapToLong(Long::parseLong).toArray();
    }

    private static long[] column(List<long[]> runs, int index) {
        return runs.stream().mapToLong(run -> run[index]).toArray();
    }

    private static long quartile(long[] values, int which) {
        return LongStream.of(values).sorted().toArray()[values.length * which / 4];
    }
}
