package io.github.deadline.autoconfigure.boot4;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.integration.tomcat.ArrivalValve;
import io.github.deadline.internal.integration.tomcat.StampingExecutors;
import io.github.deadline.internal.support.instrument.Switches;
import org.apache.catalina.startup.Tomcat;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;

/** Charges the time in Tomcat's queue, on Spring Boot 4. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnClass({Tomcat.class, ConfigurableTomcatWebServerFactory.class})
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class Boot4TomcatAutoConfiguration {

    @Bean
    WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> deadlineTomcatCustomizer(
            BudgetRuntime runtime, Switches switches) {
        if (!switches.admits("tomcat", Coverage.Kind.OTHER) || !switches.passes("tomcat", StampingExecutors.probe())) {
            return factory -> {};
        }
        return factory -> factory.addContextCustomizers(
                context -> context.getPipeline().addValve(new ArrivalValve(runtime.clock())));
    }
}
