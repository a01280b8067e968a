package io.github.deadline.it.clients;

import static io.github.deadline.http.DeadlineClients.instrument;
import static io.github.deadline.it.clients.Apps.ATTEMPTS;
import static io.github.deadline.it.clients.Apps.run;
import static io.github.deadline.it.clients.Budgets.AMPLE;
import static io.github.deadline.it.clients.Budgets.within;
import static io.github.deadline.it.clients.Callee.PLAIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.springframework.test.web.client.match.MockRestRequestMatchers.content;
import static org.springframework.test.web.client.response.MockRestResponseCreators.withSuccess;

import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.reporting.CoverageReport;
import io.github.deadline.it.clients.Callee.Endpoint;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.codec.StringDecoder;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.test.web.client.MockRestServiceServer;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** The ways in which applications come by their clients. It runs alone, as the static call follows the newest one. */
@Isolated
class WiringIT {

    /** Made before any application has started. */
    private static final RestClient STATIC_CLIENT = instrument(RestClient.create());

    private static ConfigurableApplicationContext app;

    private final Endpoint callee = PLAIN.that(Callee.answers());

    @BeforeAll
    static void start() {
        app = run(Apps.EveryKind.class);
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @BeforeEach
    void forgetAttempts() {
        ATTEMPTS.clear();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "plainTemplate",
                "builtTemplate",
                "lazyTemplate",
                "templateInField",
                "templateGivenAnotherFactory",
                "plainRestClient",
                "builtRestClient",
                "restClientOfTemplate",
                "restClientInField",
                "mutatedRestClient",
                "plainWebClient",
                "builtWebClient",
                "webClientInField",
                "producedTemplate",
                "producedRestClient",
                "producedWebClient",
                "blockingService",
                "reactiveService",
                "onUnknownTransport"
            })
    void isInstrumentedOnce(String bean) {
        assertForwards(app.getBean(bean));

        assertThat(ATTEMPTS).containsExactly(false);
    }

    @Test
    void theApplicationsOwnBuilderBeansAreCoveredUnderLazyInitialisation() {
        try (var own = run(Apps.OwnBuilders.class, "spring.main.lazy-initialization=true")) {
            assertForwards(BootLine.build(own.getBean("templates")));
            assertForwards(own.getBean(RestClient.Builder.class).build());
            assertForwards(own.getBean(WebClient.Builder.class).build());
        }
    }

    @Test
    void oneCallCoversAClientThatIsNoBean() {
        assertForwards(STATIC_CLIENT);
        assertForwards(instrument(instrument(new RestTemplate())));
        assertForwards(instrument(instrument(WebClient.create())));
        assertForwards(instrument(instrument(RestClient.builder())).build());
        assertForwards(instrument(WebClient.builder()).build());

        assertThat(ATTEMPTS).hasSize(5);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> instrument("text"))
                .withMessageContaining("String");
    }

    @Test
    void switchedOffItLeavesTheBeansAlone() {
        try (var off = run(Apps.OwnBuilders.class, "deadline.enabled=false")) {
            within(
                    AMPLE,
                    () -> caller(off.getBean(RestClient.Builder.class).build()).apply(callee.uri()));

            assertThat(callee.lastVisit().budgets()).containsExactly(Client.STALE_BUDGET);
        }
    }

    @Test
    void coverageNamesTheClientThatCannotBeAborted() {
        Map<String, Coverage> beans = app.getBean(CoverageReport.class).beans();

        assertThat(List.of(
                        "plainTemplate", "builtTemplate", "plainRestClient", "restClientOfTemplate", "plainWebClient"))
                .allMatch(name -> beans.get(name).level() == Coverage.Level.ENFORCED);
        assertThat(beans.get("onUnknownTransport").level()).isEqualTo(Coverage.Level.HEADER_ONLY);
        assertThat(beans.get("onJdkConnector")).isEqualTo(Coverage.enforced(Coverage.Kind.CLIENT));
        assertThat(beans.get("onOwnConnector").fix()).contains("subclass");
    }

    @Test
    void mocksAreLeftAlone() {
        verifyNoInteractions(app.getBean("mockedWebClient"), app.getBean("mockedTemplate"));
    }

    @Test
    void aTemplatesFactoryCanStillBeCastAndConfigured() {
        RestTemplate template = instrument(new RestTemplate());

        ((SimpleClientHttpRequestFactory) template.getRequestFactory())
                .setProxy(new Proxy(
                        Proxy.Type.HTTP,
                        new InetSocketAddress("127.0.0.1", callee.uri().getPort())));

        URI onlyThroughTheProxy = URI.create("http://127.0.0.1:1" + callee.uri().getPath());
        assertThat(within(AMPLE, () -> template.getForObject(onlyThroughTheProxy, String.class)))
                .isEqualTo("done");
        assertThat(callee.lastVisit().budgets()).hasSize(1);
    }

    @Test
    void aTemplateTakesAFactoryOfTheApplicationsOwnClass() {
        assertForwards(instrument(new RestTemplate(new PrivateFactory())));

        RestTemplate template = instrument(new RestTemplate(new TenantFactory()));
        assertThat(template.getRequestFactory()).isInstanceOf(TenantFactory.class);
        assertForwards(template);
    }

    @Test
    void aWebClientNeedsNoneOfTheDefaultCodecs() {
        assertForwards(instrument(WebClient.builder()
                .codecs(codecs -> {
                    codecs.registerDefaults(false);
                    codecs.customCodecs().register(StringDecoder.allMimeTypes());
                })
                .build()));
    }

    @Test
    void interceptorsAndObservationsRunOnce() {
        List<String> seen = new CopyOnWriteArrayList<>();
        ObservationRegistry observations = ObservationRegistry.create();
        observations.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public boolean supportsContext(Observation.Context context) {
                return true;
            }

            @Override
            public void onStop(Observation.Context context) {
                seen.add(context.getLowCardinalityKeyValue("status").getValue());
            }
        });
        RestTemplate template = new RestTemplate();
        template.setObservationRegistry(observations);
        template.getInterceptors().add((request, body, next) -> {
            seen.add("intercepted");
            return next.execute(request, body);
        });

        assertForwards(instrument(template));
        assertForwards(instrument(RestClient.create(template)));

        assertThat(seen).containsExactly("intercepted", "200", "intercepted", "200");
    }

    @Test
    void mockRestServiceServerStillBinds() {
        RestClient.Builder builder = app.getBean(RestClient.Builder.class);
        RestTemplate template = BootLine.restTemplate(app);
        var servers = List.of(
                MockRestServiceServer.bindTo(builder).bufferContent().build(),
                MockRestServiceServer.bindTo(template).build());
        servers.forEach(server -> server.expect(content().string("order"))
                .andRespond(withSuccess().body("mocked")));

        assertThat(within(
                        AMPLE,
                        () -> builder.build()
                                .post()
                                .uri("/orders")
                                .body("order")
                                .retrieve()
                                .body(String.class)))
                .isEqualTo("mocked");
        assertThat(within(AMPLE, () -> instrument(template).postForObject("/orders", "order", String.class)))
                .isEqualTo("mocked");
        servers.forEach(MockRestServiceServer::verify);
    }

    @Test
    void apachesOwnRetryIsCountedAndCarriesWhatIsLeftByThen() {
        Endpoint busy = PLAIN.that((request, response) ->
                response.status(503).header("Retry-After", "1").send());
        RestTemplate template = instrument(new RestTemplate(new HttpComponentsClientHttpRequestFactory()));

        assertThatThrownBy(() -> within(AMPLE, () -> template.getForObject(busy.uri(), String.class)))
                .isInstanceOf(HttpServerErrorException.class);

        assertThat(ATTEMPTS).containsExactly(false, true);
        assertThat(busy.lastVisit().budgetMillis())
                .isLessThan(busy.visits().get(0).budgetMillis() - 900);
    }

    @Test
    void aRedirectIsNoRetry() {
        Endpoint moved = PLAIN.that(Callee.redirectsAfter(Duration.ZERO, callee));
        RestTemplate template = instrument(new RestTemplate(new HttpComponentsClientHttpRequestFactory()));

        assertThat(within(AMPLE, () -> template.getForObject(moved.uri(), String.class)))
                .isEqualTo("done");

        assertThat(ATTEMPTS).containsExactly(false);
    }

    @Test
    void eachAttemptOfAFilterThatRetriesIsSeen() {
        WebClient twice = app.getBean(WebClient.Builder.class)
                .filter((request, next) -> next.exchange(request)
                        .flatMap(first -> first.releaseBody().then(Mono.defer(() -> next.exchange(request)))))
                .build();

        assertForwards(twice);

        assertThat(ATTEMPTS).hasSize(2);
    }

    private void assertForwards(Object client) {
        assertThat(within(AMPLE, () -> caller(client).apply(callee.uri()))).isEqualTo("done");
        assertThat(callee.lastVisit().budgetMillis()).isLessThan(AMPLE.toMillis());
    }

    private static Function<URI, String> caller(Object client) {
        if (client instanceof Apps.Field field) {
            return caller(field.client());
        } else if (client instanceof RestTemplate template) {
            return Client.of("", PLAIN, template)::get;
        } else if (client instanceof RestClient restClient) {
            return Client.of("", PLAIN, restClient)::get;
        } else if (client instanceof WebClient webClient) {
            return Client.of("", PLAIN, webClient)::get;
        }
        return ((Apps.Service) client)::get;
    }

    @SuppressWarnings("checkstyle:FinalClass") // Only its private constructor keeps it from being subclassed.
    private static class PrivateFactory extends SimpleClientHttpRequestFactory {}

    static class TenantFactory implements ClientHttpRequestFactory {

        @Override
        public ClientHttpRequest createRequest(URI uri, HttpMethod method) throws IOException {
            return new SimpleClientHttpRequestFactory().createRequest(uri, method);
        }
    }
}
