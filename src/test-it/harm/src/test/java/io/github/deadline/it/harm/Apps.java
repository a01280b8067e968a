package io.github.deadline.it.harm;

import com.zaxxer.hikari.HikariDataSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.core.env.Environment;

/** Starts Spring MVC applications, each with only those libraries on the class path switched on that it needs. */
final class Apps {

    /** The auto-configuration of a library, under its names on both Boot lines. */
    enum Library {
        JPA(
                "autoconfigure.orm.jpa.HibernateJpaAutoConfiguration",
                        "autoconfigure.data.jpa.JpaRepositoriesAutoConfiguration",
                "hibernate.autoconfigure.HibernateJpaAutoConfiguration",
                        "data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration"),
        SESSION(
                "autoconfigure.session.SessionAutoConfiguration",
                "session.autoconfigure.SessionAutoConfiguration",
                "session.jdbc.autoconfigure.JdbcSessionAutoConfiguration"),
        INTEGRATION(
                "autoconfigure.integration.IntegrationAutoConfiguration",
                "integration.autoconfigure.IntegrationAutoConfiguration");

        private final String classes;

        Library(String... names) {
            this.classes = Stream.of(names)
                    .map(name -> "org.springframework.boot." + name)
                    .collect(Collectors.joining(","));
        }
    }

    private final Map<String, Object> settings = new HashMap<>();
    private final List<Library> unused = new ArrayList<>(List.of(Library.values()));
    private Function<Setup, Map<String, Object>> ownSettings = setup -> Map.of();

    private Apps(Ledger ledger) {
        settings.putAll(ledger.database().springProperties());
        settings.put("logging.level.org.hibernate", "off");
        settings.put("spring.jpa.open-in-view", true);
        pool(12);
    }

    static Apps over(Ledger ledger) {
        return new Apps(ledger);
    }

    /** A further pool of one connection, which a test can take or spoil without disturbing the others. */
    static <T extends HikariDataSource> T single(T pool, Environment environment) {
        pool.setJdbcUrl(environment.getRequiredProperty("spring.datasource.url"));
        pool.setUsername(environment.getRequiredProperty("spring.datasource.username"));
        pool.setMaximumPoolSize(1);
        return pool;
    }

    Apps with(Library library) {
        unused.remove(library);
        return this;
    }

    Apps pool(int size) {
        return set("spring.datasource.hikari.maximum-pool-size", size);
    }

    Apps set(String key, Object value) {
        settings.put(key, value);
        return this;
    }

    /** Points each twin at the twin of another service that is run in the same way. */
    Apps calling(Twins callee) {
        ownSettings = setup -> Map.of("callee.origin", callee.origin(setup));
        return this;
    }

    Twins start(Class<?>... beans) {
        set(
                "spring.autoconfigure.exclude",
                unused.stream().map(library -> library.classes).collect(Collectors.joining(",")));
        List<Class<?>> all = new ArrayList<>(List.of(beans));
        all.add(Journal.class);
        return new Twins(this::settings, all).warmedBy("/quick");
    }

    private Map<String, Object> settings(Setup setup) {
        Map<String, Object> all = new HashMap<>(settings);
        all.putAll(ownSettings.apply(setup));
        return all;
    }
}
