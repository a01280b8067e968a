package io.github.deadline.benchmarks.overload;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.deadline.benchmarks.overload.Guards.Guard;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/**
 * The process that holds the applications, driven by {@link Servers} over its standard streams. It stays warm, while
 * each run gets a new Tomcat, pool and limiter.
 */
@EnableAutoConfiguration
@Import({Routes.class, Callees.class})
final class ServerProcess {

    static final String STOP = "stop";
    static final String REPLY = "reply ";

    /** Each line of input is {@link #STOP}, or a peer, its limiter's size, a number of routes and Boot's arguments. */
    public static void main(String[] args) throws IOException, NoSuchMethodException {
        List<ConfigurableApplicationContext> running = new ArrayList<>();
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        try {
            for (String line = commands.readLine(); line != null; line = commands.readLine()) {
                if (line.equals(STOP)) {
                    running.forEach(app -> app.getBean(Routes.class).drain());
                    running.forEach(ConfigurableApplicationContext::close);
                    running.clear();
                    System.out.println(REPLY);
                } else {
                    ConfigurableApplicationContext app = start(line.split(" ", -1));
                    running.add(app);
                    System.out.println(REPLY + app.getEnvironment().getProperty("local.server.port"));
                }
            }
        } finally {
            running.forEach(ConfigurableApplicationContext::close);
        }
    }

    private static ConfigurableApplicationContext start(String[] words) throws NoSuchMethodException {
        Guard guard = Guards.of(Peer.valueOf(words[0]), Integer.parseInt(words[1]));
        SpringApplication application = new SpringApplication(ServerProcess.class);
        application.addInitializers(
                (GenericApplicationContext context) -> context.registerBean(Guard.class, () -> guard));
        ConfigurableApplicationContext app = application.run(Arrays.copyOfRange(words, 3, words.length));

        var mappings = app.getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class);
        Method serve = Routes.class.getDeclaredMethod("serve", int.class, Work.class, int.class);
        for (int route = 0; route < Integer.parseInt(words[2]); route++) {
            RequestMappingInfo path = RequestMappingInfo.paths("/r" + route)
                    .options(mappings.getBuilderConfiguration())
                    .build();
            mappings.registerMapping(path, app.getBean(Routes.class), serve);
        }
        // Starts the pool.
        app.getBean(JdbcTemplate.class).execute("select 1");
        return app;
    }
}
