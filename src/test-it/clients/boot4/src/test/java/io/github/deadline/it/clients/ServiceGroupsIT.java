package io.github.deadline.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.it.clients.Apps.Service;
import io.github.deadline.it.clients.Callee.Endpoint;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.support.RestClientHttpServiceGroupConfigurer;
import org.springframework.web.reactive.function.client.support.WebClientHttpServiceGroupConfigurer;
import org.springframework.web.service.registry.HttpServiceGroup.ClientType;
import org.springframework.web.service.registry.HttpServiceProxyRegistry;
import org.springframework.web.service.registry.ImportHttpServices;

@Isolated
class ServiceGroupsIT {

    @EnableAutoConfiguration
    @ImportHttpServices(group = "plain", types = Service.class)
    @ImportHttpServices(group = "own-factory", types = Service.class)
    @ImportHttpServices(group = "reactive", types = Service.class, clientType = ClientType.WEB_CLIENT)
    static class App {

        @Bean
        RestClientHttpServiceGroupConfigurer ownFactory() {
            return groups -> groups.filterByName("own-factory")
                    .forEachClient((group, builder) -> builder.requestFactory(new JdkClientHttpRequestFactory()));
        }

        @Bean
        WebClientHttpServiceGroupConfigurer ownFilters() {
            return groups -> groups.forEachClient((group, builder) -> builder.filters(List::clear));
        }
    }

    @Test
    void everyGroupIsCut() {
        assertCut();
    }

    @Test
    void alsoWhereBootDoesNotConfigureTheGroups() {
        assertCut("spring.autoconfigure.exclude="
                + "org.springframework.boot.restclient.autoconfigure.service.HttpServiceClientAutoConfiguration");
    }

    private static void assertCut(String... properties) {
        try (var app = Apps.run(App.class, properties)) {
            for (String group : List.of("plain", "own-factory", "reactive")) {
                Service service = app.getBean(HttpServiceProxyRegistry.class).getClient(group, Service.class);
                service.get(Callee.PLAIN.that(Callee.answers()).uri());
                Endpoint callee = Callee.PLAIN.that(Callee.stalls());

                Budgets.assertCut(() -> service.get(callee.uri()));

                assertThat(callee.lastVisit().budgets()).as(group).hasSize(1);
                assertThat(callee.lastVisit().closed()).succeedsWithin(Budgets.MARGIN);
            }
        }
    }
}
