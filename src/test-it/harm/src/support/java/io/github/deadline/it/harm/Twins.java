package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;

/** One application that runs twice: on stock Boot, and with the starter. */
final class Twins implements AutoCloseable {

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class App {}

    private final ConfigurableApplicationContext stock;
    private final ConfigurableApplicationContext starter;

    Twins(Function<Setup, Map<String, Object>> settings, List<Class<?>> beans) {
        stock = run(settings.apply(Setup.STOCK), beans, "deadline.enabled=false");
        starter = run(
                settings.apply(Setup.DEFAULTS),
                beans,
                "deadline.server.routes[0].pattern=" + Setup.NO_GUESSES.prefix() + "/**",
                "deadline.server.routes[0].protected=false");
    }

    ConfigurableApplicationContext context(Setup setup) {
        return setup == Setup.STOCK ? stock : starter;
    }

    String origin(Setup setup) {
        return "http://127.0.0.1:" + context(setup).getEnvironment().getProperty("local.server.port");
    }

    /** A caller with a short budget. */
    Caller caller(Setup setup) {
        return new Caller(origin(setup) + setup.prefix(), Caller.SHORT_MILLIS);
    }

    /** Loads the classes on a request's path, which would otherwise use up the first short budget. */
    Twins warmedBy(String path) {
        for (Setup setup : Setup.values()) {
            Reply reply = caller(setup).patient().post(path);
            assertThat(reply.status()).as("%s", reply).isEqualTo(200);
        }
        return this;
    }

    @Override
    public void close() {
        starter.close();
        stock.close();
    }

    private static ConfigurableApplicationContext run(
            Map<String, Object> settings, List<Class<?>> beans, String... ofStarter) {
        return new SpringApplicationBuilder(App.class)
                .sources(beans.toArray(Class<?>[]::new))
                .properties("server.port=0", "server.shutdown=immediate")
                .properties(settings)
                .properties(ofStarter)
                .run();
    }
}
