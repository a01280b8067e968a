package io.github.deadline.autoconfigure;

import io.github.deadline.internal.support.instrument.Switches;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;

/** Keeps the settings of other projects' integrations out of Boot's check for unknown keys. */
final class ForeignKeys extends AbstractBindHandler {

    private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("deadline");

    ForeignKeys(BindHandler parent) {
        super(parent);
    }

    @Override
    public void onFinish(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, @Nullable Object result)
            throws Exception {
        if (PREFIX.equals(name)) {
            // That check counts only successes.
            Switches.keys(context.getSources())
                    .filter(Switches::isForeign)
                    .forEach(key -> super.onSuccess(key, target, context, ""));
        }
        super.onFinish(name, target, context, result);
    }
}
