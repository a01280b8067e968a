package io.github.deadline.benchmarks.overhead;

import io.netty.util.internal.ThreadExecutorMap;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.embedded.netty.NettyReactiveWebServerFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Routes that do next to nothing, with Actuator's metrics on as they are in production. */
@RestController
@EnableAutoConfiguration(exclude = DataSourceAutoConfiguration.class)
class TrivialApp {

    static final String BODY = "pong";

    private static final Executor OTHER_THREAD = new ForkJoinPool(1);

    static ConfigurableApplicationContext start(WebApplicationType stack, Workload workload, boolean starter) {
        return new SpringApplicationBuilder(TrivialApp.class)
                .web(stack)
                .properties(workload.settings().toArray(String[]::new))
                .properties(
                        "management.endpoints.web.exposure.include=" + workload.endpoints(),
                        "deadline.enabled=" + starter,
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "server.tomcat.max-keep-alive-requests=-1",
                        "spring.main.banner-mode=off",
                        "logging.level.root=warn")
                .run();
    }

    @GetMapping("/ping")
    String ping() {
        return BODY;
    }

    @GetMapping("/orders/{bytes}")
    CompletableFuture<String> orders(@PathVariable("bytes") int bytes) {
        // Reactor Netty 1.2.18 can stop reading a kept-alive connection after a reply from off its event loop.
        Executor later = Objects.requireNonNullElse(ThreadExecutorMap.currentExecutor(), OTHER_THREAD);
        return CompletableFuture.supplyAsync(() -> "x".repeat(bytes - BODY.length()) + BODY, later);
    }

    /** Tomcat is on the classpath too, and would be preferred. */
    @Bean
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    NettyReactiveWebServerFactory netty() {
        return new NettyReactiveWebServerFactory();
    }
}
