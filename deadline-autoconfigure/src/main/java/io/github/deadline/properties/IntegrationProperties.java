package io.github.deadline.properties;

import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The switch of one integration.
 *
 * @param enabled Whether the integration is applied. If not, its beans are left as they are without the starter.
 */
public record IntegrationProperties(@DefaultValue("true") boolean enabled) {}
