package io.github.deadline.properties;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * All settings. An unknown key stops start-up, because a misspelt budget would otherwise protect nothing.
 *
 * @param enabled Whether to install the starter at all.
 * @param mode Whether budgets cut work, or are only measured and forwarded as advisory.
 * @param reserve Time kept back from each forwarded budget, so that the callee's answer arrives first.
 * @param writeGrace How long each step may run past the deadline once the request has written. No limit if unset.
 * @param server How inbound requests get their budgets.
 * @param admission How an overloaded resource is shared.
 * @param reporting What the starter shows of its work.
 * @param idempotency Which write routes run only once for each Idempotency-Key.
 * @param dependencies Settings for called services, by name. The entry 'default' holds what they share.
 * @param integrations A switch for each integration, by name.
 * @param excludeBeans Names of beans that the starter leaves as they are. A * stands for any characters.
 */
@ConfigurationProperties(prefix = "deadline", ignoreUnknownFields = false)
public record DeadlineProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("enforce") Mode mode,
        @DefaultValue("5ms") Duration reserve,
        @Nullable Duration writeGrace,
        @DefaultValue @NestedConfigurationProperty InboundProperties server,
        @DefaultValue @NestedConfigurationProperty AdmissionProperties admission,
        @DefaultValue @NestedConfigurationProperty ReportingProperties reporting,
        @DefaultValue @NestedConfigurationProperty IdempotencyProperties idempotency,
        @DefaultValue Map<String, DependencyProperties> dependencies,
        @DefaultValue Map<String, IntegrationProperties> integrations,
        @DefaultValue List<String> excludeBeans) {

    public DeadlineProperties {
        Require.notNegative("reserve", reserve);
        Require.notNegative("write-grace", writeGrace);
        dependencies = withoutRepeats(dependencies);
    }

    /** An environment variable spells order-service as orderservice, and Boot then binds that entry under both. */
    private static Map<String, DependencyProperties> withoutRepeats(Map<String, DependencyProperties> entries) {
        Map<String, DependencyProperties> kept = new LinkedHashMap<>(entries);
        entries.forEach((name, settings) -> {
            String inVariable = name.replace("-", "").replace("_", "").toLowerCase(Locale.ROOT);
            if (!inVariable.equals(name)) {
                kept.remove(inVariable, settings);
            }
        });
        return Collections.unmodifiableMap(kept);
    }

    /** What a budget does. */
    public enum Mode {
        /** Waits end with the budget. */
        ENFORCE,
        /** Budgets are measured and forwarded as advisory, and nothing is cut. */
        OBSERVE
    }
}
