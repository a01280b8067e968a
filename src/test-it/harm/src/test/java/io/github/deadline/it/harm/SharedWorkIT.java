package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.fixtures.Engine;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Work that is done once for everyone survives the short budget of the request that happens to start it. */
class SharedWorkIT {

    private static final String SLOW_QUERY = "select 'real' from pg_sleep(1)";

    /** Older code reaches its beans through a static field. */
    private static final Map<Boolean, JdbcTemplate> LOCATOR = new ConcurrentHashMap<>();

    /** A class is initialised once in a JVM, so each twin has its own. */
    static final class StockCountries {
        static final String ALL = LOCATOR.get(false).queryForObject(SLOW_QUERY, String.class);
    }

    static final class StarterCountries {
        static final String ALL = LOCATOR.get(true).queryForObject(SLOW_QUERY, String.class);
    }

    @Lazy
    static class Tariffs {

        private final String all;

        Tariffs(JdbcTemplate jdbc) {
            all = jdbc.queryForObject(SLOW_QUERY, String.class);
        }

        String all() {
            return all;
        }
    }

    static class Rates {

        private final JdbcTemplate jdbc;

        Rates(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @Cacheable("plain")
        public String plain() {
            return jdbc.queryForObject(SLOW_QUERY, String.class);
        }

        @Cacheable("forgiving")
        public String orDefault() {
            try {
                return jdbc.queryForObject(SLOW_QUERY, String.class);
            } catch (DataAccessException e) {
                return "default";
            }
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableCaching
    static class Caches {

        @Bean
        CacheManager cacheManager() {
            return new ConcurrentMapCacheManager();
        }
    }

    @RestController
    @RequestMapping("/{route}")
    static class Catalogue {

        private final Tariffs tariffs;
        private final Rates rates;
        private final boolean starter;

        Catalogue(
                @Lazy Tariffs tariffs,
                Rates rates,
                JdbcTemplate jdbc,
                @Value("${deadline.enabled:true}") boolean starter) {
            this.tariffs = tariffs;
            this.rates = rates;
            this.starter = starter;
            LOCATOR.put(starter, jdbc);
        }

        @GetMapping("/countries")
        String countries() {
            return starter ? StarterCountries.ALL : StockCountries.ALL;
        }

        @GetMapping("/tariffs")
        String tariffs() {
            return tariffs.all();
        }

        @GetMapping("/rates")
        String rates() {
            return rates.plain();
        }

        @GetMapping("/rates-or-default")
        String ratesOrDefault() {
            return rates.orDefault();
        }
    }

    private static Ledger ledger;
    private static Twins app;

    @BeforeAll
    static void start() throws Exception {
        ledger = new Ledger(Engine.POSTGRESQL);
        app = Apps.over(ledger).start(Tariffs.class, Rates.class, Caches.class, Catalogue.class);
    }

    @AfterAll
    static void stop() throws Exception {
        app.close();
        ledger.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "DEFAULTS"})
    void aStaticInitialiserCompletes(Setup setup) {
        assertLoads(setup, "/countries");
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "DEFAULTS"})
    void aLazyBeanIsMade(Setup setup) {
        assertLoads(setup, "/tariffs");
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "DEFAULTS"})
    void aLoadLongerThanTheBudgetFillsItsCache(Setup setup) {
        assertLoads(setup, "/rates");
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "DEFAULTS"})
    void aFallbackForAnExpiryIsNotCached(Setup setup) {
        app.caller(setup).admitted("GET", "/rates-or-default").assertAnsweredOrExpired(setup);

        assertThat(app.caller(setup).patient().get("/rates-or-default").body()).isEqualTo("real");
    }

    /** No caller has time for the load, so a real answer shows that an earlier one's load was kept. */
    private static void assertLoads(Setup setup, String path) {
        Caller caller = app.caller(setup);
        caller.admitted("GET", path).assertAnsweredOrExpired(setup);

        await().dontCatchUncaughtExceptions()
                .atMost(Duration.ofSeconds(8))
                .untilAsserted(() -> assertThat(caller.get(path).body()).isEqualTo("real"));
    }
}
