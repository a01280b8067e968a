package io.github.deadline.benchmarks.overhead;

import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.embedded.netty.NettyReactiveWebServerFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** One route that does nothing, with Actuator's metrics on as they are in production. */
@RestController
@EnableAutoConfiguration(exclude = DataSourceAutoConfiguration.class)
class TrivialApp {

    static final String BODY = "pong";

    static ConfigurableApplicationContext start(WebApplicationType stack, boolean starter) {
        return new SpringApplicationBuilder(TrivialApp.class)
                .web(stack)
                .properties(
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

    /** Tomcat is on the classpath too, and would be preferred. */
    @Bean
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    NettyReactiveWebServerFactory netty() {
        return new NettyReactiveWebServerFactory();
    }
}
