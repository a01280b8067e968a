package io.github.deadline.differential;

import org.springframework.boot.http.client.ClientHttpRequestFactoryBuilder;
import org.springframework.cache.CacheManager;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;

/** A cache in memory and an HTTP client, for backends that bring neither. */
public class PlainWiring {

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
