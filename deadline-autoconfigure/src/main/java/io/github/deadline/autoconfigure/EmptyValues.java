package io.github.deadline.autoconfigure;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.core.convert.ConversionException;

/** Takes a key or section with nothing after its colon as unset. Boot would call it unknown, or fail to convert it. */
final class EmptyValues extends AbstractBindHandler {

    private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("deadline");

    EmptyValues(BindHandler parent) {
        super(parent);
    }

    @Override
    public @Nullable Object onFailure(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error) throws Exception {
        if (error instanceof ConversionException && isEmpty(name, context)) {
            markKnown(name, target, context);
            return null;
        }
        return super.onFailure(name, target, context, error);
    }

    @Override
    public void onFinish(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, @Nullable Object result)
            throws Exception {
        if (result == null && isEmpty(name, context)) {
            markKnown(name, target, context);
        }
        super.onFinish(name, target, context, result);
    }

    /** The check for unknown keys counts only successes. */
    private void markKnown(ConfigurationPropertyName name, Bindable<?> target, BindContext context) {
        super.onSuccess(name, target, context, "");
    }

    private static boolean isEmpty(ConfigurationPropertyName name, BindContext context) {
        return PREFIX.isAncestorOf(name)
                && isSet(name, context)
                && context.getBinder()
                        .bind(name, Bindable.of(String.class))
                        .map(String::isBlank)
                        .orElse(false);
    }

    /** Most keys are not, and this is far cheaper than binding them once more. */
    private static boolean isSet(ConfigurationPropertyName name, BindContext context) {
        for (ConfigurationPropertySource source : context.getSources()) {
            if (source.getConfigurationProperty(name) != null) {
                return true;
            }
        }
        return false;
    }
}
