package io.github.deadline.testing;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.DeadlineScope;
import io.github.deadline.internal.budget.Application;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.FailureReader;
import io.github.deadline.internal.budget.Origin;
import io.github.deadline.internal.budget.RequestState;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.integration.resilience4j.DependencyGuard;
import io.github.deadline.internal.policy.outbound.Attempt;
import io.github.deadline.internal.policy.outbound.Call;
import io.github.deadline.internal.policy.outbound.Dependencies;
import io.github.deadline.internal.policy.outbound.Outbound;
import io.github.deadline.internal.policy.outbound.Replies;
import io.github.deadline.internal.policy.outbound.RetryScopes;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Takes calls through the outbound policy as a client's adapter would, with no network and on a fake clock. */
public final class FakeCalls implements Events {

    public final FakeClock clock = new FakeClock();
    public final BudgetRuntime runtime = BudgetRuntime.withDefaults(clock, this);

    /** The headers of each request. */
    public final List<Map<String, String>> sent = new ArrayList<>();

    /** Whether each request was reported as a retry. */
    public final List<Boolean> retries = new ArrayList<>();

    public final List<String> vetoes = new ArrayList<>();
    public final List<String> rejections = new ArrayList<>();

    private final Dependencies dependencies;
    private Reply lastReply = Reply.of(0);

    /** What a dependency answers, after {@code millis}. */
    public record Reply(int status, long millis, Map<String, String> headers) {

        public static Reply of(int status) {
            return new Reply(status, 0, Map.of());
        }

        /** The 503 of a callee that runs the starter and has no room for the call. */
        public static Reply shed() {
            return new Reply(503, 1, Map.of("Deadline-Exceeded", "pool"));
        }

        /** The answer to a key whose first request is still running. */
        public static Reply inFlight() {
            return new Reply(409, 0, Map.of("Retry-After", "1"));
        }

        public static Reply after(long millis) {
            return new Reply(200, millis, Map.of());
        }
    }

    /** Stands for a client's exception for an error status. */
    public static final class Failed extends RuntimeException {

        private static final long serialVersionUID = 1L;

        private final transient Reply reply;

        Failed(Reply reply) {
            super("status " + reply.status());
            this.reply = reply;
        }
    }

    public static final class FailedReader implements FailureReader {

        @Override
        public Set<String> types() {
            return Set.of(Failed.class.getName());
        }

        @Override
        public DeadlineExceededException expiry(Throwable failure) {
            Reply reply = ((Failed) failure).reply;
            return Replies.expiry(reply.status(), reply.headers()::get);
        }
    }

    /** Each of the {@code settings} is {@code key=value} under {@code deadline.dependencies}. */
    public FakeCalls(String... settings) {
        String[] keys = Arrays.stream(settings).map("dependencies."::concat).toArray(String[]::new);
        this.dependencies = new Dependencies(TestSettings.bind(keys).dependencies(), null, DependencyGuard::new, null);
    }

    /** Makes these the dependencies that {@link #scopes()} goes by, until the result is closed. */
    public AutoCloseable install() {
        return installIn(runtime.application());
    }

    public AutoCloseable installIn(Application application) {
        Outbound earlier = Objects.requireNonNullElse(
                application.find(Outbound.class), new Outbound(runtime, new Dependencies(Map.of())));
        application.register(Outbound.class, new Outbound(runtime, dependencies));
        return () -> application.register(Outbound.class, earlier);
    }

    public RetryScopes scopes() {
        return new RetryScopes(runtime.application());
    }

    public static <T> T under(Budget budget, Supplier<T> work) {
        try (DeadlineScope scope = ThreadScope.open(budget)) {
            return work.get();
        }
    }

    public Budget request(long millis) {
        return request(millis, 1);
    }

    /** A request that came with this {@code Deadline-Attempt}. */
    public Budget request(long millis, int number) {
        Origin origin = new Origin() {
            @Override
            public String route() {
                return "GET /test";
            }

            @Override
            public boolean isSafe() {
                return true;
            }

            @Override
            public int attempt() {
                return number;
            }
        };
        return TestBudgets.request(runtime, origin, millis);
    }

    /** A call under the thread's budget. {@code line} is as in {@code GET stock/items/1}. */
    public Call call(String line, Map<String, String> headers) {
        String[] words = line.split(" ");
        URI uri = URI.create("http://" + words[1]);
        return Call.of(runtime.currentBudget(), dependencies.service(uri.getHost()), words[0])
                .to(uri, headers::get);
    }

    public int send(String line, int status) {
        return send(call(line, Map.of()), headers -> Reply.of(status));
    }

    public int send(String line, Reply reply) {
        return send(call(line, Map.of()), headers -> reply);
    }

    /** Returns the status, and throws for an error status or a cut. */
    public int send(Call call, Function<Map<String, String>, Reply> dependency) {
        Attempt attempt = exchange(call, dependency);
        attempt.finished();
        int status = lastReply.status();
        if (status >= 400) {
            throw new Failed(lastReply);
        }
        return status;
    }

    /** An attempt whose reply's headers are in. */
    public Attempt exchange(Call call, Function<Map<String, String>, Reply> dependency) {
        Attempt attempt = call.attempt();
        Map<String, String> headers = new HashMap<>();
        attempt.writeHeaders((name, value) -> headers.compute(name, (key, old) -> value));
        sent.add(headers);
        Reply reply = dependency.apply(headers);
        long leftMillis = Math.max(0, attempt.step().remainingNanos() - 1) / 1_000_000 + 1;
        clock.advanceMillis(Math.min(reply.millis(), leftMillis));
        if (reply.millis() >= leftMillis) {
            throw attempt.cut();
        }
        attempt.replied(reply.status(), reply.headers()::get);
        lastReply = reply;
        return attempt;
    }

    /** One header of each request, with null where it was absent. */
    public List<String> header(String name) {
        return sent.stream().map(headers -> headers.get(name)).toList();
    }

    @Override
    public void attemptSent(String dependency, RequestState request, boolean retry) {
        retries.add(retry);
    }

    @Override
    public void retryVetoed(String dependency, String reason) {
        vetoes.add(dependency + " " + reason);
    }

    @Override
    public void breakerRejected(String breaker, RequestState request) {
        rejections.add(breaker);
    }
}
