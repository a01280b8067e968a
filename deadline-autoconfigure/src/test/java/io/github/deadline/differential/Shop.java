package io.github.deadline.differential;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** The application, which runs as both services. Neither it nor its beans import anything of the starter. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
@EnableAsync
@EnableCaching
@Import({Shop.Routes.class, Shop.Rates.class, Shop.Background.class, Interpreter.class, Bystander.class})
class Shop {

    @RestController
    static class Routes {

        private final Interpreter interpreter;
        private final Journal journal;

        Routes(Interpreter interpreter, Journal journal) {
            this.interpreter = interpreter;
            this.journal = journal;
        }

        /** Handlers that never write have routes of their own, since the starter learns which routes write. */
        @GetMapping({"/reading/{id}", "/writing/{id}"})
        String get(@PathVariable("id") int id) {
            return post(id);
        }

        @PostMapping({"/reading/{id}", "/writing/{id}"})
        String post(@PathVariable("id") int id) {
            long began = System.nanoTime();
            journal.running.incrementAndGet();
            try {
                interpreter.handle(journal.programs.get(id));
                return "done";
            } finally {
                journal.millis.put(id, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began));
                journal.running.decrementAndGet();
            }
        }

        static String path(int id, List<Step> steps) {
            return (Step.marks(steps).isEmpty() ? "/reading/" : "/writing/") + id;
        }
    }

    static class Rates {

        static final String REAL = "real";

        private final JdbcTemplate jdbc;
        private final Sql sql;

        Rates(JdbcTemplate jdbc, Sql sql) {
            this.jdbc = jdbc;
            this.sql = sql;
        }

        @Cacheable(cacheNames = "rates", key = "#p0")
        public String rate(int key, int millis) {
            try {
                jdbc.queryForList(sql.read(millis));
                return REAL;
            } catch (RuntimeException e) {
                return "fallback";
            }
        }
    }

    static class Background {

        @Async
        public void run(Runnable work) {
            work.run();
        }
    }
}
