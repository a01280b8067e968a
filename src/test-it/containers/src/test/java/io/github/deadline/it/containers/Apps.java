package io.github.deadline.it.containers;

import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts the shop for a test that needs settings of its own. */
final class Apps {

    private Apps() {}

    static ConfigurableApplicationContext start(String... settings) {
        return new SpringApplicationBuilder(Shop.class)
                .properties("server.port=0", "server.shutdown=immediate")
                .properties(settings)
                .run();
    }

    static Caller callerOf(ConfigurableApplicationContext app) {
        return new Caller(app.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
    }
}
