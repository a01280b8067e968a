package io.github.deadline.sample.inventory;

import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The shop's partners.
 *
 * @param venues the host and port of each venue's box office, by name
 */
@ConfigurationProperties("shop")
record ShopProperties(Map<String, String> venues) {}
