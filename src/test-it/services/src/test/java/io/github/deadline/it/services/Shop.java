package io.github.deadline.it.services;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.graphql.data.method.annotation.Argument;
import org.springframework.graphql.data.method.annotation.MutationMapping;
import org.springframework.graphql.data.method.annotation.SchemaMapping;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** An application that knows nothing of the starter. Each request names the steps to run, as {@code name:job}. */
@EnableAutoConfiguration
@RestController
@Import({
    GrpcSteps.class,
    GrpcStreamSteps.class,
    MongoSteps.class,
    MongoTransactionSteps.class,
    HttpSteps.class,
    OAuthSteps.class
})
class Shop {

    private final Map<String, Step> steps = new ConcurrentHashMap<>();

    interface Step {
        Object run(Job job) throws Exception;
    }

    /** Some steps, by name. */
    record Steps(Map<String, Step> byName) {}

    Shop(List<Steps> all, JdbcTemplate jdbc) {
        all.forEach(some -> steps.putAll(some.byName()));
        Map.copyOf(steps).forEach((name, step) -> steps.put("cached-" + name, cached(step)));
        steps.put("sql", job -> {
            job.note("began");
            return jdbc.queryForList("select pg_sleep(" + job.millis() / 1000.0 + ") /* " + job + " */");
        });
        steps.put("pause", job -> new CountDownLatch(1).await(50, TimeUnit.MILLISECONDS));
        steps.put("insert", job -> jdbc.update("insert into entry values (?)", job.id()));
    }

    private static Step cached(Step step) {
        Cache<Job, Object> cache = CacheBuilder.newBuilder().maximumSize(100).build();
        return job -> cache.get(job, () -> String.valueOf(step.run(job)));
    }

    @RequestMapping({"/run", "/seen"})
    @SchemaMapping(typeName = "Query", field = "run")
    String run(@RequestParam("steps") @Argument("steps") String script) {
        for (String step : script.split(",")) {
            try {
                steps.get(step.split(":")[0]).run(Job.in(step));
            } catch (RuntimeException failure) {
                throw failure;
            } catch (Exception failure) {
                throw new IllegalStateException(failure);
            }
        }
        return "ok";
    }

    @MutationMapping
    String change(@Argument("steps") String script) {
        return run(script);
    }
}
