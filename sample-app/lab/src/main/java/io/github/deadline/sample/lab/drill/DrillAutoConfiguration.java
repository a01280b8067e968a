package io.github.deadline.sample.lab.drill;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** Off unless the drill asks for it. Reports take this package for the application's own code. */
@AutoConfiguration
@AutoConfigurationPackage
@ConditionalOnBooleanProperty("lab.drill")
@Import(TroubleController.class)
public final class DrillAutoConfiguration {

    @Bean
    ThreadPoolTaskExecutor printers() {
        ThreadPoolTaskExecutor printers = new ThreadPoolTaskExecutor();
        printers.setQueueCapacity(100);
        return printers;
    }
}
