package io.github.deadline.testing;

import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.Events;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.embedded.netty.NettyReactiveWebServerFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** An application on real Tomcat or Reactor Netty. Its clock moves only when a test or a handler moves it. */
public final class RunningApp implements AutoCloseable {

    public static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final ConfigurableApplicationContext context;

    public RunningApp(WebApplicationType stack, List<Class<?>> beans, String... properties) {
        context = new SpringApplicationBuilder(Base.class)
                .sources(beans.toArray(Class<?>[]::new))
                .web(stack)
                .properties("server.port=0", "server.shutdown=immediate")
                .properties(properties)
                .run();
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    public FakeClock clock() {
        return bean(FakeClock.class);
    }

    /** Route and status of each request that has ended. */
    public List<String> finished() {
        return bean(Finished.class).requests;
    }

    public int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    /** {@code line} is a method and a path, and {@code headers} are names and values in turn. */
    public HttpRequest request(String line, String... headers) {
        String[] words = line.split(" ");
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port() + words[1]))
                .method(words[0], HttpRequest.BodyPublishers.noBody());
        return (headers.length == 0 ? request : request.headers(headers)).build();
    }

    public HttpResponse<String> send(String line, String... headers) throws IOException, InterruptedException {
        return CLIENT.send(request(line, headers), HttpResponse.BodyHandlers.ofString());
    }

    public CompletableFuture<HttpResponse<String>> start(String line, String... headers) {
        return CLIENT.sendAsync(request(line, headers), HttpResponse.BodyHandlers.ofString());
    }

    @Override
    public void close() {
        context.close();
    }

    @EnableAutoConfiguration(exclude = DataSourceAutoConfiguration.class)
    static class Base {

        @Bean
        FakeClock clock() {
            return new FakeClock();
        }

        @Bean
        Finished finished() {
            return new Finished();
        }

        @Bean
        @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
        NettyReactiveWebServerFactory netty() {
            return new NettyReactiveWebServerFactory();
        }
    }

    static final class Finished implements Events {

        private final List<String> requests = new CopyOnWriteArrayList<>();

        @Override
        public void requestFinished(Budget budget, int status) {
            requests.add(budget.request().route() + " " + status);
        }
    }
}
