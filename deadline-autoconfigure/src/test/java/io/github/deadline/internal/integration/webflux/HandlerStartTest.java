package io.github.deadline.internal.integration.webflux;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.autoconfigure.DeadlineInboundAutoConfiguration;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.mock.http.server.reactive.MockServerHttpRequest;
import org.springframework.mock.http.server.reactive.MockServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.server.WebHandler;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;
import reactor.core.publisher.Mono;

/** A request is at the door in the application's filters and past it in the handler, however the chain is made. */
class HandlerStartTest {

    private final List<String> seen = new CopyOnWriteArrayList<>();

    private final ReactiveWebApplicationContextRunner runner = new ReactiveWebApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    DeadlineAutoConfiguration.class,
                    DeadlineInboundAutoConfiguration.class,
                    DeadlineWebFluxAutoConfiguration.class))
            .withBean(
                    WebHttpHandlerBuilder.WEB_HANDLER_BEAN_NAME,
                    WebHandler.class,
                    () -> exchange -> note("handler", exchange));

    @Test
    void withNoOtherFilterTheStarterAddsOneLink() {
        runner.run(context -> {
            post(context);

            assertThat(seen).containsExactly("handler: begun");
            assertThat(context.getBeanProvider(WebFilter.class)).hasSize(1);
        });
    }

    @Test
    void anApplicationsFilterRunsBeforeTheHandlerBegins() {
        runner.withBean(OwnFilter.class, OwnFilter::new).run(context -> {
            post(context);

            assertThat(seen).containsExactly("filter: at the door", "handler: begun");
        });
    }

    private static void post(ApplicationContext context) {
        WebHttpHandlerBuilder.applicationContext(context)
                .build()
                .handle(MockServerHttpRequest.post("/orders").build(), new MockServerHttpResponse())
                .block(Duration.ofSeconds(60));
    }

    private Mono<Void> note(String place, ServerWebExchange exchange) {
        boolean atDoor =
                DeadlineWebFilter.inbound(exchange).budget().request().handler().isAtDoor();
        seen.add(place + (atDoor ? ": at the door" : ": begun"));
        return Mono.empty();
    }

    private final class OwnFilter implements WebFilter, Ordered {

        @Override
        public int getOrder() {
            return 0;
        }

        @Override
        public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
            return note("filter", exchange).then(chain.filter(exchange));
        }
    }
}
