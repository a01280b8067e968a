package io.github.deadline.autoconfigure;

import io.github.deadline.internal.support.instrument.Switches;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.logging.LogFactory;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Finds misspelt environment variables, which Boot leaves out of its check for unknown keys. */
final class UnreadVariables {

    private static final String PREFIX = "DEADLINE_";

    /** Outside these, a variable may well belong to another program. */
    private static final String IN_A_SECTION =
            PREFIX + "(SERVER|ADMISSION|REPORTING|IDEMPOTENCY|DEPENDENCIES|INTEGRATIONS)_.*";

    /** Kubernetes sets these for each service, so for one that is named deadline or deadline-server too. */
    private static final String SERVICE_LINK = ".*_(SERVICE_HOST|SERVICE_PORT.*|PORT|PORT_\\d+_.*)";

    private UnreadVariables() {}

    /** Throws for a variable that is plainly meant for the starter and set nothing, and warns of a doubtful one. */
    static void check(ConfigurableEnvironment environment, Collection<ConfigurationProperty> bound) {
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof SystemEnvironmentPropertySource variables) {
                for (Map.Entry<String, Object> variable : variables.getSource().entrySet()) {
                    check(variable.getKey(), String.valueOf(variable.getValue()), bound);
                }
            }
        }
    }

    private static void check(String variable, String value, Collection<ConfigurationProperty> bound) {
        String name = variable.toUpperCase(Locale.ROOT);
        if (!name.startsWith(PREFIX) || value.isBlank() || name.matches(SERVICE_LINK) || isRead(name, bound)) {
            return;
        }
        if (Switches.isForeign(ConfigurationPropertyName.adapt(name.toLowerCase(Locale.ROOT), '_'))) {
            return;
        }
        String problem = "No setting under 'deadline' reads the environment variable " + variable
                + ". Check its spelling, and leave out the dashes of a dependency's name";
        if (name.matches(IN_A_SECTION)) {
            throw new IllegalStateException(problem);
        }
        LogFactory.getLog("io.github.deadline").warn(problem);
    }

    /** As a key, or through a placeholder in a value. */
    private static boolean isRead(String variable, Collection<ConfigurationProperty> bound) {
        String name = lettersAndDigits(variable);
        return bound.stream()
                .anyMatch(property -> lettersAndDigits(property.getName()).equals(name)
                        || lettersAndDigits(property.getValue()).contains(name));
    }

    private static String lettersAndDigits(Object text) {
        return text.toString().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }
}
