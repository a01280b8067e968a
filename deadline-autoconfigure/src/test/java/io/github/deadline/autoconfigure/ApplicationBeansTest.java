package io.github.deadline.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.testing.RunningApp;
import java.util.List;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.annotation.Bean;

/** The starter's beans keep out of the way of the application's. A flag of false runs stock Boot. */
class ApplicationBeansTest {

    @ParameterizedTest
    @CsvSource({"SERVLET, false", "SERVLET, true", "REACTIVE, true"})
    void theyKeepTheirNamesAndTheirAdvice(WebApplicationType stack, boolean starter) {
        try (RunningApp app = new RunningApp(
                stack,
                List.of(Names.class, Aspects.class, Tokens.class, ClientFactory.class),
                "management.endpoints.web.exposure.include=deadline",
                "deadline.enabled=" + starter)) {
            assertThat(app.bean(Tokens.class).next()).isEqualTo("advised");
        }
    }

    /** What a team with deadlines of its own may well have. */
    static class Names {

        @Bean
        Object deadlineFilter() {
            return new Object();
        }

        @Bean
        Object deadlineWebFilter() {
            return new Object();
        }

        @Bean
        Object deadlineApplication() {
            return new Object();
        }

        @Bean
        Object deadlineEndpoint() {
            return new Object();
        }
    }

    @Aspect
    static class Aspects {

        @Around("execution(* *..ApplicationBeansTest.Tokens.next())")
        String advise() {
            return "advised";
        }

        @Before("within(@org.springframework.web.bind.annotation.ControllerAdvice *)")
        void logError() {}
    }

    static class Tokens {

        String next() {
            return "plain";
        }
    }

    /** A search for beans by type makes it, and so its tokens, to learn what it produces. */
    static class ClientFactory implements FactoryBean<StringBuilder> {

        private final Tokens tokens;

        ClientFactory(Tokens tokens) {
            this.tokens = tokens;
        }

        @Override
        public StringBuilder getObject() {
            return new StringBuilder(tokens.next());
        }

        @Override
        public Class<?> getObjectType() {
            return StringBuilder.class;
        }
    }
}
