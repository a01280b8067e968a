package com.example.shop;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.web.client.RestClient;

/** Starts, is checked over HTTP by {@link SelfCheck}, and exits. */
@SpringBootApplication
public class ShopApplication {

    public static void main(String[] args) {
        System.exit(SpringApplication.exit(SpringApplication.run(ShopApplication.class, args)));
    }

    /** Boot 3.5 offers a reactive application no builder. */
    @Bean
    RestClient restClient(ObjectProvider<RestClient.Builder> builder) {
        return builder.getIfAvailable(RestClient::builder).build();
    }
}
