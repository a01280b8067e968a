package io.github.deadline.differential;

import java.util.List;
import java.util.Map;
import org.springframework.boot.http.client.ClientHttpRequestFactoryBuilder;
import org.springframework.cache.CacheManager;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;

/** No further servers, and a cache in memory. */
final class SqlOnly implements Backends {

    @Override
    public Map<String, Object> settings() {
        return Map.of();
    }

    @Override
    public List<Class<?>> beans() {
        return List.of(Wiring.class);
    }

    @Override
    public List<Integer> marks() {
        return List.of();
    }

    static class Wiring {

        @Bean
        CacheManager cacheManager() {
            return new ConcurrentMapCacheManager();
        }

        /** The client's default of five connections for each host would make slow calls take turns. */
        @Bean
        ClientHttpRequestFactoryBuilder<?> requestFactoryBuilder() {
            return ClientHttpRequestFactoryBuilder.httpComponents()
                    .withConnectionManagerCustomizer(
                            pool -> pool.setMaxConnPerRoute(200).setMaxConnTotal(400));
        }
    }
}
