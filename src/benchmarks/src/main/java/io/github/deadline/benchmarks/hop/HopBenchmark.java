package io.github.deadline.benchmarks.hop;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.WithDeadline;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.benchmarks.Benchmarks;
import io.github.deadline.internal.integration.annotation.WithDeadlineAutoConfiguration;
import io.github.deadline.internal.integration.executor.DeadlineExecutorAutoConfiguration;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.task.TaskExecutor;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/**
 * Hands an empty task to an executor under a deadline and waits for it. Waking a thread would drown the starter's part,
 * so one case runs on an executor that uses the calling thread.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 800, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
@SuppressWarnings("NullAway.Init") // JMH sets up the state.
public class HopBenchmark {

    @Param({"false", "true"})
    public boolean starter;

    private AnnotationConfigApplicationContext context;
    private Executor inline;
    private Executor pool;
    private Worker worker;
    private DeadlineScope scope;

    public static void main(String[] args) throws Exception {
        Benchmarks.runJmh(HopBenchmark.class, args);
    }

    @Setup
    public void start() {
        context = new AnnotationConfigApplicationContext();
        context.getEnvironment()
                .getPropertySources()
                .addFirst(new MapPropertySource("benchmark", Map.of("deadline.enabled", starter)));
        context.register(App.class, Worker.class);
        context.refresh();
        inline = context.getBean("inline", Executor.class);
        pool = context.getBean("pool", Executor.class);
        worker = context.getBean(Worker.class);
        scope = Deadlines.within(Duration.ofHours(1));
    }

    @TearDown
    public void stop() {
        scope.close();
        context.close();
    }

    @Benchmark
    public int inlineTask() {
        return CompletableFuture.supplyAsync(() -> 1, inline).join();
    }

    @Benchmark
    public int pooledTask() {
        return CompletableFuture.supplyAsync(() -> 1, pool).join();
    }

    @Benchmark
    public int asyncMethod() {
        return worker.work().join();
    }

    @Benchmark
    public int annotatedMethod() {
        return worker.limited();
    }

    @EnableAsync
    @ImportAutoConfiguration({
        DeadlineAutoConfiguration.class,
        DeadlineExecutorAutoConfiguration.class,
        WithDeadlineAutoConfiguration.class
    })
    static class App {

        @Bean
        TaskExecutor inline() {
            return new TaskExecutorAdapter(Runnable::run);
        }

        @Bean
        TaskExecutor pool() {
            return new ThreadPoolTaskExecutor();
        }
    }

    static class Worker {

        @WithDeadline("1s")
        int limited() {
            return 1;
        }

        @Async("pool")
        CompletableFuture<Integer> work() {
            return CompletableFuture.completedFuture(1);
        }
    }
}
