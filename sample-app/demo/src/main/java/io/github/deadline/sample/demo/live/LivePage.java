package io.github.deadline.sample.demo.live;

import io.github.deadline.sample.demo.rig.Shop;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.web.context.WebServerInitializedEvent;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Serves the page. Two whole shops run behind it, so that the switch is the real {@code deadline.enabled}. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@EnableScheduling
@Import(LiveController.class)
public class LivePage {

    public static void main(String[] args) {
        System.out.println("Starting two ticket shops, with the starter off and on");
        Shop off = new Shop(Shop.STOCK);
        Shop on = new Shop(Map.of());
        off.warmUp(50);
        on.warmUp(50);
        serve(off, on, args);
    }

    /** The shops stay the caller's, and end with this process if it does not close them. */
    public static ConfigurableApplicationContext serve(Shop off, Shop on, String... args) {
        SpringApplication application = new SpringApplication(LivePage.class);
        application.setDefaultProperties(Map.of("spring.config.name", "live"));
        application.addInitializers(context -> context.getBeanFactory().registerSingleton("shops", new Shops(off, on)));
        return application.run(args);
    }

    @Bean
    Traffic traffic(Shops shops) {
        return new Traffic(shops);
    }

    @EventListener
    void announce(WebServerInitializedEvent started) {
        System.out.printf(
                "Open http://127.0.0.1:%d/ and press Ctrl+C here to stop%n",
                started.getWebServer().getPort());
    }
}
