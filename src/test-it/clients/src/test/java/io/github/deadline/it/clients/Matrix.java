package io.github.deadline.it.clients;

import static io.github.deadline.it.clients.Callee.PLAIN;
import static io.github.deadline.it.clients.Callee.SECURE;

import io.github.deadline.http.DeadlineClients;
import java.net.http.HttpClient.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.eclipse.jetty.http2.client.HTTP2Client;
import org.eclipse.jetty.http2.client.transport.HttpClientTransportOverHTTP2;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.http.client.ClientHttpRequestFactoryBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.JettyClientHttpRequestFactory;
import org.springframework.http.client.ReactorClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.HttpComponentsClientHttpConnector;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.netty.http.Http2SslContextSpec;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;
import reactor.netty.tcp.SslProvider;

/** Every client on every transport, in one application that lasts for the whole run. */
final class Matrix {

    static final long WRITE_GRACE_MILLIS = 1500;

    static final ConfigurableApplicationContext APP = new SpringApplicationBuilder(App.class)
            .web(WebApplicationType.NONE)
            .properties("deadline.write-grace=" + WRITE_GRACE_MILLIS)
            .run();

    static final List<Client> CLIENTS = warmedUp();

    private Matrix() {}

    @EnableAutoConfiguration
    static class App {}

    static List<Client> all() {
        return CLIENTS;
    }

    static RestClient restClient(ClientHttpRequestFactory factory) {
        return APP.getBean(RestClient.Builder.class).requestFactory(factory).build();
    }

    static WebClient webClient(ClientHttpConnector connector) {
        return APP.getBean(WebClient.Builder.class).clientConnector(connector).build();
    }

    /** A first call loads so many classes that a short budget would end before it is sent. */
    private static List<Client> warmedUp() {
        List<Client> clients = new ArrayList<>();
        factoriesOfTheApp()
                .forEach((name, factory) -> clients.add(
                        Client.of(name, PLAIN, DeadlineClients.instrument(new RestTemplate(factory.get())))));
        factoriesOfBoot().forEach((name, builder) -> {
            clients.add(Client.of(name, PLAIN, restClient(builder.build())));
            clients.add(Client.of(name, SECURE, BootLine.restTemplate(APP, BootLine.trusting(Tls.BUNDLE, builder))));
        });
        clients.add(Client.of("JDK h2", SECURE, restClient(new JdkClientHttpRequestFactory(jdk()))));
        clients.add(Client.of("Jetty h2", SECURE, restClient(new JettyClientHttpRequestFactory(jettyOnHttp2()))));
        clients.add(Client.of("Reactor h2", SECURE, restClient(new ReactorClientHttpRequestFactory(reactorOnHttp2()))));
        connectors().forEach((name, connector) -> clients.add(Client.of(name, PLAIN, webClient(connector))));
        BootLine.furtherConnectors()
                .forEach((name, connector) -> clients.add(Client.of(name, PLAIN, webClient(connector))));
        clients.add(Client.of("JDK h2", SECURE, webClient(new JdkClientHttpConnector(jdk()))));
        clients.add(Client.of("Reactor h2", SECURE, webClient(new ReactorClientHttpConnector(reactorOnHttp2()))));
        for (Client client : clients) {
            client.get(client.callee().that(Callee.answers()).uri());
            client.post(client.callee().that(Callee.answers()).uri(), new ByteArrayResource(new byte[1]));
        }
        return clients;
    }

    private static Map<String, Supplier<ClientHttpRequestFactory>> factoriesOfTheApp() {
        return new TreeMap<>(Map.of(
                "JDK", () -> new JdkClientHttpRequestFactory(jdk()),
                "Apache", HttpComponentsClientHttpRequestFactory::new,
                "Jetty", JettyClientHttpRequestFactory::new,
                "Reactor",
                        () -> new ReactorClientHttpRequestFactory(
                                HttpClient.create().followRedirect(true)),
                "HttpURLConnection", SimpleClientHttpRequestFactory::new));
    }

    private static Map<String, ClientHttpRequestFactoryBuilder<?>> factoriesOfBoot() {
        return new TreeMap<>(Map.of(
                "JDK", ClientHttpRequestFactoryBuilder.jdk(),
                "Apache", ClientHttpRequestFactoryBuilder.httpComponents(),
                "Jetty", ClientHttpRequestFactoryBuilder.jetty(),
                "Reactor", ClientHttpRequestFactoryBuilder.reactor(),
                "HttpURLConnection", ClientHttpRequestFactoryBuilder.simple()));
    }

    private static Map<String, ClientHttpConnector> connectors() {
        return new TreeMap<>(Map.of(
                "JDK", new JdkClientHttpConnector(jdk()),
                "Apache", new HttpComponentsClientHttpConnector(),
                "Reactor", new ReactorClientHttpConnector(HttpClient.create().followRedirect(true))));
    }

    private static java.net.http.HttpClient jdk() {
        return java.net.http.HttpClient.newBuilder()
                .sslContext(Tls.BUNDLE.createSslContext())
                .followRedirects(Redirect.NORMAL)
                .build();
    }

    private static HttpClient reactorOnHttp2() {
        SslProvider.GenericSslContextSpec<?> trusting = Http2SslContextSpec.forClient()
                .configure(tls -> tls.trustManager(Tls.BUNDLE.getManagers().getTrustManagerFactory()));
        return HttpClient.create()
                .followRedirect(true)
                .protocol(HttpProtocol.H2)
                .secure(tls -> tls.sslContext(trusting));
    }

    private static org.eclipse.jetty.client.HttpClient jettyOnHttp2() {
        SslContextFactory.Client tls = new SslContextFactory.Client();
        tls.setSslContext(Tls.BUNDLE.createSslContext());
        ClientConnector connector = new ClientConnector();
        connector.setSslContextFactory(tls);
        return new org.eclipse.jetty.client.HttpClient(new HttpClientTransportOverHTTP2(new HTTP2Client(connector)));
    }
}
