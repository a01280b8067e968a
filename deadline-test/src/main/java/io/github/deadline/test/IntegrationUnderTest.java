package io.github.deadline.test;

import org.springframework.beans.factory.BeanFactory;

/** What {@link ReadBehaviours} and {@link WriteBehaviours} need to know of an integration and its server. */
public interface IntegrationUnderTest {

    /** A running application with the starter, the integration and the real clock. */
    BeanFactory application();

    /** The name that the integration gives to {@code Integrations.named}. */
    String integrationName();

    /** Holds the server's answers back until the result is closed. Another thread may close it, and more than once. */
    AutoCloseable stall() throws Exception;
}
