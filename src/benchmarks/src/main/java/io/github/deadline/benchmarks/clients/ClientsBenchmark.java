package io.github.deadline.benchmarks.clients;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.http.DeadlineClients;
import io.github.deadline.internal.integration.client.DeadlineClientAutoConfiguration;
import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.JettyClientHttpRequestFactory;
import org.springframework.http.client.ReactorClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;

/** Prints one row for each client whose name contains the first argument, or for all. */
public final class ClientsBenchmark {

    private static final Duration AMPLE = Duration.ofSeconds(30);
    private static final Duration SHORT = Duration.ofMillis(20);
    private static final int CUTS = 50;
    private static final int LONGEST_WARM_UP_SECONDS = 60;

    private ClientsBenchmark() {}

    private interface Get extends Function<URI, byte @Nullable []> {}

    /** The same client twice, on one connection pool. */
    private record Pair(String name, Get stock, Get bounded) {}

    public static void main(String[] args) throws IOException {
        try (var app = new SpringApplicationBuilder(
                                DeadlineAutoConfiguration.class, DeadlineClientAutoConfiguration.class)
                        .web(WebApplicationType.NONE)
                        .bannerMode(Banner.Mode.OFF)
                        .properties("logging.level.root=error")
                        .run();
                BareServer server = new BareServer()) {
            System.out.println(
                    "| Client | Small call | Added | 10 MB call | Added | Late, no reply | Late, in the body |");
            System.out.println("|---|---|---|---|---|---|---|");
            for (Pair pair : pairs()) {
                if (args.length == 0 || pair.name().contains(args[0])) {
                    System.out.printf(
                            "| %s | %s | %s | %s | %s |%n",
                            pair.name(),
                            addedCost(pair, server.uri("/small"), BareServer.SMALL),
                            addedCost(pair, server.uri("/large"), BareServer.LARGE),
                            overshoot(pair.bounded(), server.uri("/stall")),
                            overshoot(pair.bounded(), server.uri("/stall-in-body")));
                }
            }
        }
        // Jetty's threads would keep the process alive.
        System.exit(0);
    }

    private static List<Pair> pairs() {
        ClientHttpRequestFactory urlConnection = new SimpleClientHttpRequestFactory();
        return List.of(
                restClient("JDK", new JdkClientHttpRequestFactory()),
                restClient("Apache", new HttpComponentsClientHttpRequestFactory()),
                restClient("Jetty", new JettyClientHttpRequestFactory()),
                restClient("Reactor Netty", new ReactorClientHttpRequestFactory()),
                new Pair(
                        "RestTemplate, HttpURLConnection",
                        get(new RestTemplate(urlConnection)),
                        get(DeadlineClients.instrument(new RestTemplate(urlConnection)))),
                webClient("Reactor Netty", new ReactorClientHttpConnector()),
                webClient("JDK", new JdkClientHttpConnector()));
    }

    private static Pair webClient(String transport, ClientHttpConnector connector) {
        WebClient client = WebClient.builder()
                .clientConnector(connector)
                .codecs(codecs -> codecs.defaultCodecs().maxInMemorySize(-1))
                .build();
        return new Pair("WebClient, " + transport, get(client), get(DeadlineClients.instrument(client)));
    }

    private static Pair restClient(String transport, ClientHttpRequestFactory factory) {
        RestClient client = RestClient.builder().requestFactory(factory).build();
        return new Pair("RestClient, " + transport, get(client), get(DeadlineClients.instrument(client)));
    }

    private static Get get(RestClient client) {
        return uri -> client.get().uri(uri).retrieve().body(byte[].class);
    }

    private static Get get(RestTemplate template) {
        return uri -> template.getForObject(uri, byte[].class);
    }

    private static Get get(WebClient client) {
        return uri -> client.get().uri(uri).retrieve().bodyToMono(byte[].class).block();
    }

    /** The two take turns at going first, and are compared call by call, so that drift and noise hit both alike. */
    private static String addedCost(Pair pair, URI uri, int length) {
        List<Long> stock = new ArrayList<>();
        List<Long> added = new ArrayList<>();
        warmUp(pair, uri, length);
        long end = System.nanoTime()
                + Duration.ofSeconds(length == BareServer.SMALL ? 2 : 5).toNanos();
        for (boolean stockFirst = true; System.nanoTime() - end < 0; stockFirst = !stockFirst) {
            long first = time(stockFirst ? pair.stock() : pair.bounded(), uri, length);
            long second = time(stockFirst ? pair.bounded() : pair.stock(), uri, length);
            stock.add(stockFirst ? first : second);
            added.add(stockFirst ? second - first : first - second);
        }
        double base = percentile(stock, 0.5);
        double extra = percentile(added, 0.5);
        return "%,.0f µs | %+,.1f µs, %+.1f%%".formatted(base / 1e3, extra / 1e3, 100 * extra / base);
    }

    /** Until the compiler has all but stopped, which takes one client several times as long as another. */
    private static void warmUp(Pair pair, URI uri, int length) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        for (int second = 0, calm = 0; second < LONGEST_WARM_UP_SECONDS && calm < 2; second++) {
            long compiled = compiler.getTotalCompilationTime();
            for (long start = System.nanoTime(); System.nanoTime() - start < 1_000_000_000; ) {
                time(pair.stock(), uri, length);
                time(pair.bounded(), uri, length);
            }
            calm = compiler.getTotalCompilationTime() - compiled < 50 ? calm + 1 : 0;
        }
    }

    private static long time(Get get, URI uri, int length) {
        try (DeadlineScope scope = Deadlines.within(AMPLE)) {
            long start = System.nanoTime();
            byte[] body = get.apply(uri);
            long took = System.nanoTime() - start;
            if (body == null || body.length != length) {
                throw new IllegalStateException("A reply from " + uri + " was incomplete");
            }
            return took;
        }
    }

    private static String overshoot(Get get, URI uri) {
        List<Long> late = new ArrayList<>();
        for (int i = 0; i < CUTS; i++) {
            long start = System.nanoTime();
            try (DeadlineScope scope = Deadlines.within(SHORT)) {
                byte[] unused = get.apply(uri);
            } catch (RuntimeException failure) {
                late.add(System.nanoTime() - start - SHORT.toNanos());
                if (!Deadlines.isExceeded(failure)) {
                    throw failure;
                }
            }
        }
        if (late.size() != CUTS) {
            throw new IllegalStateException("A call to " + uri + " was not cut");
        }
        return "%.1f ms (%.1f)".formatted(percentile(late, 0.5) / 1e6, percentile(late, 0.9) / 1e6);
    }

    private static double percentile(List<Long> samples, double fraction) {
        return samples.stream().sorted().toList().get((int) (samples.size() * fraction));
    }
}
