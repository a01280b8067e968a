package io.github.deadline.differential;

import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Both services with a database and vendors of their own, either with the starter or as stock Boot. */
final class Deployment implements AutoCloseable {

    /** Enough for a calm wave, and less than a third of a surge. */
    static final int POOL_SIZE = 48;

    private static final int CALLEE_POOL_SIZE = 12;
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Journal journal = new Journal();
    private final Vendors vendors = new Vendors();
    private final ExecutorService clients = Executors.newCachedThreadPool();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Map<Integer, Observed.Reply> replies = new ConcurrentHashMap<>();
    private final Set<Integer> leftovers = new HashSet<>();
    private final List<String> failedBystanders = new ArrayList<>();
    private final Backends backends;
    private final Sql sql;
    private final TestDatabase database;
    private final ConfigurableApplicationContext callee;
    private final ConfigurableApplicationContext front;

    Deployment(Engine engine, boolean starter, Backends backends) throws IOException {
        this.backends = backends;
        sql = new Sql(engine);
        database = TestDatabase.create(engine);
        database.execute(sql.schema());
        callee = start(starter, CALLEE_POOL_SIZE, "");
        front = start(starter, POOL_SIZE, address(callee));
    }

    private ConfigurableApplicationContext start(boolean starter, int poolSize, String calleeAddress) {
        return new SpringApplicationBuilder(Shop.class)
                .sources(backends.beans().toArray(Class<?>[]::new))
                .initializers(context -> Stream.of(journal, vendors, sql)
                        .forEach(bean -> context.getBeanFactory()
                                .registerSingleton(bean.getClass().getSimpleName(), bean)))
                .properties(backends.settings())
                .properties(database.springProperties())
                .properties(
                        "deadline.enabled=" + starter,
                        "shop.callee=" + calleeAddress,
                        "server.port=0",
                        "server.error.include-message=always",
                        "spring.mvc.servlet.load-on-startup=1",
                        "spring.datasource.hikari.maximum-pool-size=" + poolSize,
                        "spring.task.execution.pool.core-size=64",
                        "logging.level.io.github.deadline=off",
                        "logging.level.org.apache.catalina=off",
                        "logging.level.org.springframework.aop.interceptor=off",
                        "logging.level.org.springframework.boot.actuate=error",
                        "logging.level.org.springframework.jdbc=off",
                        "logging.level.org.springframework.transaction=off")
                .run();
    }

    private static String address(ConfigurableApplicationContext service) {
        return "http://127.0.0.1:" + service.getEnvironment().getProperty("local.server.port");
    }

    void run(List<List<Handler>> waves) throws IOException, InterruptedException, ExecutionException {
        for (List<Handler> wave : waves) {
            send(wave);
            await("the end of every handler and task")
                    .pollInterval(Duration.ofMillis(10))
                    .atMost(PATIENCE)
                    .until(() -> journal.running.get() == 0);
            sendBystander(front, wave);
            sendBystander(callee, List.of());
        }
    }

    /** Ends both services first, so that their clients send what they still hold. */
    Observed observe() {
        front.close();
        callee.close();
        List<Integer> rows = Sql.marksIn(database);
        Map<Integer, Long> marks = Stream.of(rows, vendors.marks(), backends.marks())
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(mark -> mark, Collectors.counting()));
        return new Observed(replies, marks, leftovers, failedBystanders, journal);
    }

    private void send(List<Handler> wave) throws InterruptedException, ExecutionException {
        List<Callable<Object>> requests = new ArrayList<>();
        for (Handler handler : wave) {
            journal.programs.put(handler.id(), handler.steps());
            handler.all()
                    .filter(step -> step.kind() == Step.Kind.CALL)
                    .forEach(call -> journal.programs.put(call.id(), call.body()));
            requests.add(() -> replies.put(handler.id(), send(handler)));
        }
        for (Future<Object> request : clients.invokeAll(requests)) {
            request.get();
        }
    }

    private Observed.Reply send(Handler handler) throws InterruptedException {
        Thread.sleep(handler.delayMillis());
        HttpRequest request = request(front, Shop.Routes.path(handler.id(), handler.steps()))
                .header("Deadline-Remaining-Ms", Integer.toString(handler.budgetMillis()))
                .method(handler.safe() ? "GET" : "POST", HttpRequest.BodyPublishers.noBody())
                .build();
        try {
            HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
            return new Observed.Reply(
                    reply.statusCode(),
                    reply.headers().firstValue("Deadline-Exceeded").orElse(""),
                    reply.headers().firstValue("Deadline-Effects").orElse(""),
                    reply.body().contains("\"effects\"") ? JsonPath.read(reply.body(), "$.effects") : "");
        } catch (IOException e) {
            throw new IllegalStateException("No reply to " + handler, e);
        }
    }

    private void sendBystander(ConfigurableApplicationContext service, List<Handler> wave)
            throws IOException, InterruptedException {
        String ids = wave.stream().map(handler -> "" + handler.id()).collect(Collectors.joining(","));
        HttpRequest request = request(service, "/bystander?handlers=" + ids).build();
        HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
        if (reply.statusCode() == 200) {
            leftovers.addAll(JsonPath.<List<Integer>>read(reply.body(), "$"));
        } else {
            failedBystanders.add("after " + replies.size() + " handlers: " + reply.body());
        }
    }

    private static HttpRequest.Builder request(ConfigurableApplicationContext service, String path) {
        return HttpRequest.newBuilder(URI.create(address(service) + path)).timeout(PATIENCE);
    }

    @Override
    public void close() throws IOException {
        clients.shutdownNow();
        front.close();
        callee.close();
        vendors.close();
    }
}
