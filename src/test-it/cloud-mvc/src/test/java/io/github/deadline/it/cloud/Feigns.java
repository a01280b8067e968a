package io.github.deadline.it.cloud;

import feign.Client;
import feign.Response;
import feign.Retryer;
import feign.hc5.ApacheHttp5Client;
import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;

/** The OpenFeign clients, outside any configuration class so that each keeps its own beans. */
final class Feigns {

    private Feigns() {}

    interface Api {

        @GetMapping("/{path}")
        String get(@PathVariable String path);

        @GetMapping("/{path}")
        Response open(@PathVariable String path);

        @PostMapping("/{path}")
        String post(@PathVariable String path, @RequestBody String body);
    }

    @FeignClient("stock")
    interface Stock extends Api {}

    @FeignClient("rationed")
    interface Rationed extends Api {}

    /** Feign's default transport and retryer. */
    @FeignClient(name = "plain", url = "${backend}", configuration = PlainConfiguration.class)
    interface Plain extends Api {}

    @FeignClient(name = "foreign", url = "${backend}", configuration = ForeignConfiguration.class)
    interface Foreign extends Api {}

    static class PlainConfiguration {

        @Bean
        @Primary
        Client transport() {
            return new Client.Default(null, null);
        }

        @Bean
        Retryer retryer() {
            return new Retryer.Default(1, 60_000, 3);
        }
    }

    static class ForeignConfiguration {

        @Bean
        @Primary
        Client transport() {
            return new ApacheHttp5Client()::execute;
        }
    }
}
