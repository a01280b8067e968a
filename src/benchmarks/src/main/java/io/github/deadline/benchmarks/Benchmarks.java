package io.github.deadline.benchmarks;

import java.util.Arrays;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.springframework.util.StringUtils;

/** Runs one benchmark by name: {@code scope} is the {@code main} of {@code scope.ScopeBenchmark}, and so on. */
public final class Benchmarks {

    private Benchmarks() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        if (args.length == 0) {
            System.out.println("Built. Name a benchmark with -Dbenchmark=NAME; docs/benchmarks lists them.");
            return;
        }
        String name = args[0];
        Class.forName("%s.%s.%sBenchmark"
                        .formatted(Benchmarks.class.getPackageName(), name, StringUtils.capitalize(name)))
                .getMethod("main", String[].class)
                .invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
    }

    /** Runs the JMH methods of {@code benchmark}, with JMH's own command-line options. */
    public static void runJmh(Class<?> benchmark, String[] args) throws CommandLineOptionException, RunnerException {
        new Runner(new OptionsBuilder()
                        .parent(new CommandLineOptions(args))
                        .include(benchmark.getName())
                        .shouldFailOnError(true)
                        .build())
                .run();
    }
}
