package io.github.deadline.it.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.Deadlines;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.WebAsyncTask;

/** Thread hops behind a real server, on each Boot line. */
class ThreadsIT extends CloudTest {

    private static final ThreadLocal<String> DECORATED = ThreadLocal.withInitial(() -> "bare");

    /** No bean, so nothing but the request's own hop can carry the deadline to it. */
    private static final ExecutorService OWN_THREAD = Executors.newSingleThreadExecutor();

    private static final AtomicInteger OWN_THREAD_RUNS = new AtomicInteger();

    @ParameterizedTest
    @ValueSource(strings = {"callable", "async", "executor"})
    void awaitedWorkHasTheDeadlineAndTheApplicationsDecorator(String hop) throws Exception {
        assertThat(get("/hop/" + hop, BUDGET, AMPLE).body()).isEqualTo("decorated bounded");
        assertThat(get("/hop/" + hop).body()).isEqualTo("decorated free");
    }

    @Test
    void aVoidMethodHasNone() throws Exception {
        assertThat(get("/hop/void", BUDGET, AMPLE).body()).isEqualTo("decorated free");
    }

    @Test
    void aWebAsyncTaskHasTheDeadlineOnItsOwnExecutorAndLeavesNoneThere() throws Exception {
        assertThat(get("/hop/task", BUDGET, AMPLE).body()).isEqualTo("bare bounded");
        assertThat(OWN_THREAD.submit(ThreadsIT::state).get()).isEqualTo("bare free");
    }

    @Test
    void aWebAsyncTaskThatExpiresInItsQueueNeverRuns() throws Exception {
        get("/hop/task", BUDGET, AMPLE);
        int runs = OWN_THREAD_RUNS.get();
        CompletableFuture<Void> jam = new CompletableFuture<>();
        OWN_THREAD.execute(jam::join);
        HttpResponse<String> reply;
        try {
            reply = get("/hop/task", BUDGET, SHORT);
        } finally {
            jam.complete(null);
        }

        assertThat(reply.statusCode()).isEqualTo(504);
        assertThat(reply.headers().firstValue("Deadline-Exceeded")).hasValue("executor");
        assertThat(OWN_THREAD.submit(OWN_THREAD_RUNS::get))
                .succeedsWithin(Duration.ofSeconds(10))
                .isEqualTo(runs);
    }

    private static String state() {
        return DECORATED.get() + (Deadlines.current().isPresent() ? " bounded" : " free");
    }

    @RestController
    @EnableAsync
    @Import(Worker.class)
    static class Hops {

        @Autowired
        Worker worker;

        @Autowired
        AsyncTaskExecutor applicationTaskExecutor;

        @Bean
        static TaskDecorator ownDecorator() {
            return task -> () -> {
                DECORATED.set("decorated");
                try {
                    task.run();
                } finally {
                    DECORATED.remove();
                }
            };
        }

        @GetMapping("/hop/callable")
        Callable<String> callable() {
            return ThreadsIT::state;
        }

        @GetMapping("/hop/task")
        WebAsyncTask<String> task() {
            return new WebAsyncTask<>(60_000L, new TaskExecutorAdapter(OWN_THREAD), () -> {
                OWN_THREAD_RUNS.incrementAndGet();
                return state();
            });
        }

        @GetMapping("/hop/async")
        CompletableFuture<String> async() {
            return worker.awaited();
        }

        @GetMapping("/hop/executor")
        String executor() {
            return CompletableFuture.supplyAsync(ThreadsIT::state, applicationTaskExecutor)
                    .join();
        }

        @GetMapping("/hop/void")
        String forgotten() {
            CompletableFuture<String> seen = new CompletableFuture<>();
            worker.forgotten(seen);
            return seen.join();
        }
    }

    static class Worker {

        @Async
        CompletableFuture<String> awaited() {
            return CompletableFuture.completedFuture(state());
        }

        @Async
        void forgotten(CompletableFuture<String> seen) {
            seen.complete(state());
        }
    }
}
