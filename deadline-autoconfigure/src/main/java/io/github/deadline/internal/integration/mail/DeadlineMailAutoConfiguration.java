package io.github.deadline.internal.integration.mail;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.spi.Integrations;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.mail.MailSender;

/** Switches on the integration {@code mail}. */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnClass(value = MailSender.class, name = "jakarta.mail.Transport")
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
public final class DeadlineMailAutoConfiguration {

    @Bean
    static MailPostProcessor deadlineMailPostProcessor(Integrations deadlineIntegrations) {
        return new MailPostProcessor(deadlineIntegrations.named("mail"));
    }
}
