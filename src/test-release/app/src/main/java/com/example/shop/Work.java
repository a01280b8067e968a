package com.example.shop;

import io.github.deadline.Deadlines;
import io.github.deadline.WithDeadline;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;

/** Blocking work, one piece for each of the starter's main adapters. */
@Service
class Work {

    private final JdbcTemplate jdbc;
    private final RestClient restClient;
    private final WebClient webClient;
    private final Environment environment;

    Work(JdbcTemplate jdbc, RestClient restClient, WebClient.Builder webClient, Environment environment) {
        this.jdbc = jdbc;
        // Starts the pool now, so that no budget is spent on that.
        jdbc.execute("select 1");
        this.restClient = restClient;
        this.webClient = webClient.build();
        this.environment = environment;
    }

    String endlessQuery() {
        return jdbc.queryForObject("select sum(mod(x, 7)) from system_range(1, 100000000000)", String.class);
    }

    String forward(String client) {
        String echo = "http://127.0.0.1:" + environment.getProperty("local.server.port") + "/echo";
        return client.equals("rest")
                ? restClient.get().uri(echo).retrieve().body(String.class)
                : webClient.get().uri(echo).retrieve().bodyToMono(String.class).block();
    }

    @WithDeadline("20s")
    String annotated() {
        return Long.toString(Deadlines.current().orElseThrow().remaining().toMillis());
    }
}
