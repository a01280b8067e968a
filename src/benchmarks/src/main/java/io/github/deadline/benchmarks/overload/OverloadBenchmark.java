package io.github.deadline.benchmarks.overload;

import com.sun.management.OperatingSystemMXBean;
import io.github.deadline.benchmarks.overload.Call.Reply;
import io.github.deadline.benchmarks.overload.Scenario.Mishap;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.DefaultApplicationArguments;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.web.client.RestClient;

/**
 * Runs the named scenarios, or all, and publishes their rows and the chart. With {@code --seed=N} or
 * {@code --peer=NAME} it only prints.
 */
public final class OverloadBenchmark {

    private static final long SEED = 2027;
    private static final double MOST_STOLEN = 0.03;
    private static final int MOST_TRIES = 3;

    /** Peers run side by side while their requests a second add up to no more than this. */
    private static final int SHARED_RATE = 1850;

    /** Counts for each peer's own answers, which cost more than its refusals. */
    private static final int RATE_OF_A_PEER = 250;

    /** Keeps peers that share the machine from getting their bursts at the same moment. */
    private static final long STAGGER = TimeUnit.MILLISECONDS.toNanos(290);

    private final OperatingSystemMXBean machine = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private final TestDatabase database;
    private final Servers warm;
    private final long seed;
    private final double roundTripMillis;

    private OverloadBenchmark(TestDatabase database, Servers warm, long seed, double roundTripMillis) {
        this.database = database;
        this.warm = warm;
        this.seed = seed;
        this.roundTripMillis = roundTripMillis;
    }

    public static void main(String[] args) throws IOException, SQLException {
        ApplicationArguments arguments = new DefaultApplicationArguments(args);
        List<Scenario> scenarios = select(arguments.getNonOptionArgs());
        List<String> seeds = arguments.getOptionValues("seed");
        List<String> peers = arguments.getOptionValues("peer");
        LoggingSystem.get(OverloadBenchmark.class.getClassLoader()).setLogLevel(null, LogLevel.ERROR);
        TestDatabase database = TestDatabase.create(Engine.POSTGRESQL);
        database.execute("create table orders (id serial)");
        database.execute("create table hot (id int primary key, n int)");
        double roundTripMillis = roundTripMillis(database);
        try (Servers servers = new Servers(database)) {
            var benchmark = new OverloadBenchmark(
                    database, servers, seeds == null ? SEED : Long.parseLong(seeds.get(0)), roundTripMillis);
            System.out.printf("A round trip adds %.2f ms. Warming up.%n", roundTripMillis);
            benchmark.run(Scenarios.warmUp(), Peer.global());
            for (Scenario scenario : scenarios) {
                if (Runtime.version().feature() < scenario.leastJava) {
                    System.out.printf("%n%s: skipped, it needs Java %d%n", scenario.name, scenario.leastJava);
                    continue;
                }
                Round all = benchmark.run(scenario, peers == null ? scenario.peers : parse(peers));
                System.out.printf("%n%s%n%s", scenario.name, Score.HEADER);
                all.scores.forEach(score -> System.out.print(score.row()));
                System.out.printf(
                        "The processors were at most %.0f%% busy over a round, and the host took at most %.0f%%.%n",
                        100 * all.busy, 100 * all.stolen);
                if (seeds == null && peers == null) {
                    Report.publish(scenario, all.scores);
                }
            }
        }
    }

    private static List<Scenario> select(List<String> names) {
        List<Scenario> all = Scenarios.all();
        List<String> known = all.stream()
                .flatMap(scenario -> Stream.of(scenario.page, scenario.name))
                .distinct()
                .toList();
        if (!known.containsAll(names)) {
            throw new IllegalArgumentException("The scenarios are " + known + ", but the arguments are " + names);
        }
        return all.stream()
                .filter(scenario -> names.isEmpty() || names.contains(scenario.name) || names.contains(scenario.page))
                .toList();
    }

    private static List<Peer> parse(List<String> peers) {
        return peers.stream()
                .map(name -> Peer.valueOf(name.toUpperCase(Locale.ROOT)))
                .toList();
    }

    /** The least by which a query outlasts its sleep, with no pool, server or other load. */
    private static double roundTripMillis(TestDatabase database) throws SQLException {
        int sleep = 10;
        long least = Long.MAX_VALUE;
        try (Connection connection = database.connect();
                PreparedStatement query = connection.prepareStatement(Routes.QUERY)) {
            query.setInt(1, sleep);
            for (int i = 0; i < 100; i++) {
                long start = System.nanoTime();
                query.execute();
                least = Math.min(least, System.nanoTime() - start);
            }
        }
        return least / 1e6 - sleep;
    }

    private Round run(Scenario scenario, List<Peer> peers) throws IOException {
        List<Call> schedule = scenario.schedule(seed);
        double rate = RATE_OF_A_PEER + schedule.size() * scenario.attempts / scenario.seconds;
        int rounds = scenario.aloneOnTheMachine
                ? peers.size()
                : (int) Math.ceil(peers.size() / Math.max(1, Math.floor(SHARED_RATE / rate)));
        List<Score> scores = new ArrayList<>();
        double busiest = 0;
        double stolen = 0;
        for (int round = 0; round < rounds; round++) {
            List<Peer> together = peers.subList(round * peers.size() / rounds, (round + 1) * peers.size() / rounds);
            Round played = playUndisturbed(scenario, schedule, together);
            scores.addAll(played.scores);
            busiest = Math.max(busiest, played.busy);
            stolen = Math.max(stolen, played.stolen);
        }
        return new Round(scores, busiest, stolen);
    }

    /** A round is judged by the host's interference alone, never by its scores. */
    private Round playUndisturbed(Scenario scenario, List<Call> schedule, List<Peer> peers) throws IOException {
        Round calmest = play(scenario, schedule, peers);
        for (int tries = 1; tries < MOST_TRIES && calmest.stolen > MOST_STOLEN; tries++) {
            Round again = play(scenario, schedule, peers);
            calmest = again.stolen < calmest.stolen ? again : calmest;
        }
        return calmest;
    }

    private Round play(Scenario scenario, List<Call> schedule, List<Peer> peers) throws IOException {
        if (scenario.mishap != Mishap.COLD_START) {
            return play(warm, scenario, schedule, peers);
        }
        try (Servers cold = new Servers(database)) {
            return play(cold, scenario, schedule, peers);
        }
    }

    private Round play(Servers servers, Scenario scenario, List<Call> schedule, List<Peer> peers) throws IOException {
        List<List<Integer>> ports = new ArrayList<>();
        for (Peer peer : peers) {
            ports.add(servers.start(peer, scenario));
        }
        // The pools fill in the background.
        long start = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(200 + 40L * scenario.poolSize);
        List<CompletableFuture<List<Reply>>> replies = new ArrayList<>();
        for (List<Integer> instances : ports) {
            Callers callers = new Callers(scenario, instances, start + replies.size() * STAGGER);
            replies.add(CompletableFuture.completedFuture(schedule)
                    .thenComposeAsync(callers::play, task -> new Thread(task).start()));
        }
        if (scenario.mishap == Mishap.PAUSE) {
            CompletableFuture.delayedExecutor(4, TimeUnit.SECONDS).execute(() -> servers.pause(200));
        }
        // Each reading covers the time since the one before.
        machine.getCpuLoad();
        Ticks before = Ticks.now();
        double busy = CompletableFuture.supplyAsync(
                        machine::getCpuLoad,
                        CompletableFuture.delayedExecutor((long) scenario.seconds, TimeUnit.SECONDS))
                .join();
        double stolen = Ticks.now().shareStolenSince(before);
        replies.forEach(CompletableFuture::join);
        List<Score> scores = new ArrayList<>();
        for (int index = 0; index < peers.size(); index++) {
            String note = scenario.work == Work.PUBLISH ? split(ports.get(index).get(0)) : "";
            scores.add(new Score(scenario, peers.get(index), replies.get(index).join(), roundTripMillis, note));
        }
        servers.stopAll();
        return new Round(scores, busy, stolen);
    }

    private static String split(int port) {
        return RestClient.create()
                        .get()
                        .uri("http://127.0.0.1:" + port + "/split")
                        .retrieve()
                        .body(String.class) + " split";
    }

    /** The peers' scores, and the shares of the processors' time that were busy and stolen while requests arrived. */
    private record Round(List<Score> scores, double busy, double stolen) {}
}
