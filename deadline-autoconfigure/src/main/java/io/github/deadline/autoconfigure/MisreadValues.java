package io.github.deadline.autoconfigure;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.util.unit.DataSize;

/**
 * Stops start-up for a value that Boot would bind, but not as it was meant: a placeholder that nothing has filled in,
 * or a number whose unit was left out. Only the text as it was typed shows these.
 */
final class MisreadValues extends AbstractBindHandler {

    private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("deadline");

    /** Spring's form, and those of Kubernetes, templates, shells, Windows and Maven. */
    private static final Pattern PLACEHOLDER = Pattern.compile(
            "\\$\\{[^}]*}?|\\$\\(\\w+\\)|\\{\\{.*}}|(?<![^,\\s])(\\$[A-Z_][A-Z_\\d]*|%\\w+%|@[\\w.-]+@)(?![^,\\s])");

    private static final Pattern BARE_NUMBER = Pattern.compile("\\+?0*[1-9]\\d{0,17}");

    MisreadValues(BindHandler parent) {
        super(parent);
    }

    @Override
    public <T> @Nullable Bindable<T> onStart(ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
        String text = PREFIX.isAncestorOf(name) ? text(name, context) : null;
        if (text != null) {
            requireFilledIn(name, text);
            if (BARE_NUMBER.matcher(text).matches()) {
                requireUnit(name, target.getType().toClass(), Long.parseLong(text));
            }
        }
        return super.onStart(name, target, context);
    }

    /** Boot fills in no placeholder in a key, such as a dependency's name, and drops its signs before binding. */
    static void checkKeys(ConfigurableEnvironment environment) {
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof EnumerablePropertySource<?> listed) {
                for (String key : listed.getPropertyNames()) {
                    if (key.startsWith(PREFIX + ".") && key.contains("${")) {
                        throw new IllegalArgumentException(
                                "'" + key + "' has a placeholder in its name, but only values are filled in");
                    }
                }
            }
        }
    }

    private static @Nullable String text(ConfigurationPropertyName name, BindContext context) {
        for (ConfigurationPropertySource source : context.getSources()) {
            ConfigurationProperty property = source.getConfigurationProperty(name);
            if (property != null) {
                // The binder fills in what it can, and leaves any other placeholder as it is.
                return property.getValue() instanceof CharSequence
                        ? context.getBinder()
                                .bind(name, Bindable.of(String.class))
                                .map(String::strip)
                                .orElse("")
                        : property.getValue().toString();
            }
        }
        return null;
    }

    private static void requireFilledIn(ConfigurationPropertyName name, String text) {
        Matcher placeholder = PLACEHOLDER.matcher(text);
        if (placeholder.find()) {
            throw new IllegalArgumentException("'" + name + "' holds the placeholder " + placeholder.group()
                    + ", which nothing has filled in. Set it, or write ${NAME:default}");
        }
    }

    private static void requireUnit(ConfigurationPropertyName name, Class<?> type, long number) {
        if (type == Duration.class && !isPlausibleAsMillis(name.getLastElement(Form.UNIFORM), number)) {
            throw new IllegalArgumentException("'" + name + "' needs a unit, since " + number
                    + " alone means milliseconds. Write " + number + "s, or " + number + "ms if that is meant");
        }
        if (type == DataSize.class && number < 1024) {
            throw new IllegalArgumentException("'" + name + "' needs a unit, since " + number
                    + " alone means bytes. Write " + number + "MB or " + number + "KB, or " + number + "B");
        }
    }

    /** Someone who counts a long time in milliseconds arrives at whole minutes or seconds. */
    private static boolean isPlausibleAsMillis(String key, long number) {
        return switch (key) {
            case "retention" -> number % 60_000 == 0;
            case "lease", "window" -> number % 1_000 == 0;
            case "openfor", "rampinterval" -> number >= 500;
            case "defaultbudget", "maxbudget", "budget", "timeout", "ceiling", "maxbackoff", "writegrace" ->
                number >= 100;
            default -> true;
        };
    }
}
