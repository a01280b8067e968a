package io.github.deadline.it.harm;

import java.util.Locale;

/** The integrations under test. */
enum Technology {
    REDIS,
    KAFKA,
    RABBITMQ,
    JMS,
    MAIL;

    String integrationName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
