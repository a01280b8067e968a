package io.github.deadline.it.security;

import io.github.deadline.Deadlines;
import io.github.deadline.http.ProblemCustomizer;
import io.github.deadline.reactor.ReactorDeadlines;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.annotation.Order;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.security.web.server.util.matcher.ServerWebExchangeMatchers;
import org.springframework.web.bind.annotation.CrossOrigin;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.reactive.CorsWebFilter;
import org.springframework.web.filter.CorsFilter;
import org.springframework.web.reactive.config.WebFluxConfigurer;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import org.springframework.web.servlet.config.annotation.CorsRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import reactor.core.publisher.Mono;

/** Allows one origin, in each of the ways that Spring offers. Only its customizer knows of the starter. */
@EnableAutoConfiguration
@RestController
@Import({Storefront.Servlet.class, Storefront.Reactive.class})
class Storefront {

    static final String ALLOWED = "https://shop.example";

    @GetMapping("/never")
    Mono<String> never() {
        return Mono.never();
    }

    @GetMapping("/annotated")
    @CrossOrigin(origins = ALLOWED, allowCredentials = "true")
    String annotated() {
        return "ok";
    }

    @GetMapping({"/mapped", "/filtered", "/secured", "/closed"})
    String open() {
        return "ok";
    }

    @Bean
    ProblemCustomizer envelope() {
        return problem -> {
            if (problem.get("instance").equals("/enveloped")) {
                Map<String, Object> error = Map.of("code", problem.get("phase"), "hints", List.of("say \"later\""));
                problem.clear();
                problem.put("error", error);
            } else if (problem.get("instance").equals("/botched")) {
                problem.clear();
                throw new IllegalStateException("A bug in the customizer");
            }
        };
    }

    private static CorsConfiguration cors() {
        CorsConfiguration cors = new CorsConfiguration();
        cors.addAllowedOrigin(ALLOWED);
        cors.addAllowedMethod("*");
        cors.setAllowCredentials(true);
        return cors;
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Servlet implements WebMvcConfigurer {

        @Override
        public void addCorsMappings(CorsRegistry registry) {
            registry.addMapping("/mapped").allowedOrigins(ALLOWED).allowCredentials(true);
        }

        @Bean
        FilterRegistrationBean<CorsFilter> ownCors() {
            var registration = new FilterRegistrationBean<>(new CorsFilter(request -> cors()));
            registration.addUrlPatterns("/filtered/*");
            return registration;
        }

        @Bean
        @Order(1)
        SecurityFilterChain secured(HttpSecurity http) throws Exception {
            return http.securityMatcher("/secured")
                    .cors(cors -> cors.configurationSource(request -> cors()))
                    .build();
        }

        /** As in the many applications that forget to open their error page to guests. */
        @Bean
        SecurityFilterChain others(HttpSecurity http) throws Exception {
            return http.authorizeHttpRequests(requests -> requests.requestMatchers(
                                    request -> request.getDispatcherType() == DispatcherType.ERROR
                                            && "login".equals(request.getHeader("Page")))
                            .authenticated()
                            .anyRequest()
                            .permitAll())
                    .formLogin(Customizer.withDefaults())
                    .build();
        }

        /** Stands for a layout that reads its menu from the database. */
        @Bean
        FilterRegistrationBean<Filter> layout() {
            var registration = new FilterRegistrationBean<Filter>((request, response, chain) -> {
                Deadlines.check();
                if ("broken".equals(((HttpServletRequest) request).getHeader("Page"))) {
                    throw new IllegalStateException("The layout is broken");
                }
                chain.doFilter(request, response);
            });
            registration.setDispatcherTypes(DispatcherType.ERROR);
            return registration;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static class Reactive implements WebFluxConfigurer {

        @Override
        public void addCorsMappings(org.springframework.web.reactive.config.CorsRegistry registry) {
            registry.addMapping("/mapped").allowedOrigins(ALLOWED).allowCredentials(true);
        }

        @Bean
        CorsWebFilter ownCors() {
            return new CorsWebFilter(
                    exchange -> exchange.getRequest().getPath().value().equals("/filtered") ? cors() : null);
        }

        @Bean
        SecurityWebFilterChain secured(ServerHttpSecurity http) {
            return http.securityMatcher(ServerWebExchangeMatchers.pathMatchers("/secured"))
                    .cors(cors -> cors.configurationSource(exchange -> cors()))
                    .build();
        }

        @Bean
        Layout layout() {
            return new Layout();
        }
    }

    /** Comes before Boot's handler, as a catch-all does. */
    @Order(-2)
    static class Layout implements WebExceptionHandler {

        @Override
        public Mono<Void> handle(ServerWebExchange exchange, Throwable failure) {
            String page = exchange.getRequest().getHeaders().getFirst("Page");
            if (page != null) {
                exchange.getResponse().setRawStatusCode(302);
                return Mono.empty();
            }
            return ReactorDeadlines.fromCallable(() -> {
                        Deadlines.check();
                        return failure;
                    })
                    .flatMap(Mono::error);
        }
    }
}
