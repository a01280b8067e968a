package io.github.deadline.it.cloud;

import feign.FeignException;
import java.util.List;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cloud.client.loadbalancer.LoadBalanced;
import org.springframework.cloud.openfeign.EnableFeignClients;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;

/** An MVC gateway that also makes calls of its own. */
@SpringBootConfiguration
@EnableAutoConfiguration
@EnableFeignClients(clients = {Feigns.Stock.class, Feigns.Rationed.class, Feigns.Plain.class, Feigns.Foreign.class})
@Import(ThreadsIT.Hops.class)
@SuppressWarnings("removal") // RestTemplate, on Boot 4.
class CloudApp {

    static final List<String> CLIENTS = List.of("template", "restclient", "feign");

    @Bean
    @LoadBalanced
    RestTemplate balancedTemplate() {
        return new RestTemplate();
    }

    /** No default candidate, so that the gateway keeps Boot's builder. */
    @Bean(defaultCandidate = false)
    @LoadBalanced
    RestClient.Builder balancedBuilder() {
        return RestClient.builder();
    }

    @RestController
    static class Calls {

        @Autowired
        RestTemplate template;

        @Autowired
        Feigns.Stock stock;

        @Autowired
        Feigns.Rationed rationed;

        private final RestClient restClient;

        Calls(@LoadBalanced RestClient.Builder builder) {
            this.restClient = builder.build();
        }

        @GetMapping("/call/{client}/{service}/{path}")
        String call(@PathVariable String client, @PathVariable String service, @PathVariable String path) {
            String url = "http://" + service + "/" + path;
            try {
                return switch (client) {
                    case "template" -> template.getForObject(url, String.class);
                    case "restclient" -> restClient.get().uri(url).retrieve().body(String.class);
                    default -> (service.equals("stock") ? stock : rationed).get(path);
                };
            } catch (HttpServerErrorException.InternalServerError reply) {
                return "500 " + reply.getResponseBodyAsString();
            } catch (FeignException.InternalServerError reply) {
                return "500 " + reply.contentUTF8();
            }
        }
    }
}
