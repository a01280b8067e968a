package io.github.deadline.internal.reporting;

import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.util.ReflectionUtils;

/** Shows bound settings as they would be typed, in plain values that every JSON mapper writes alike. */
final class EffectiveSettings {

    /** A host is often given as the client's own URL, which may hold a password or a token. */
    private static final Pattern USER_INFO = Pattern.compile("^(\\s*[\\w+.-]+://)?[^/\\s]+@");

    private EffectiveSettings() {}

    static Object of(Object value) {
        if (value instanceof Duration duration) {
            return duration.toNanosPart() % 1_000_000 == 0 ? duration.toMillis() + "ms" : duration.toString();
        }
        if (value instanceof Enum<?> constant) {
            return label(constant);
        }
        if (value instanceof Collection<?> items) {
            return items.stream().map(EffectiveSettings::of).toList();
        }
        if (value instanceof Map<?, ?> entries) {
            Map<Object, Object> shown = new LinkedHashMap<>();
            entries.forEach((key, entry) -> shown.put(key, of(entry)));
            return shown;
        }
        if (value instanceof Record settings) {
            return keysOf(settings);
        }
        return value instanceof Number || value instanceof Boolean
                ? value
                : USER_INFO.matcher(value.toString()).replaceFirst("$1******@");
    }

    static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static Map<String, Object> keysOf(Record settings) {
        Map<String, Object> shown = new LinkedHashMap<>();
        for (RecordComponent component : settings.getClass().getRecordComponents()) {
            Object value = ReflectionUtils.invokeMethod(component.getAccessor(), settings);
            if (value != null) {
                shown.put(keyOf(component), of(value));
            }
        }
        return shown;
    }

    private static String keyOf(RecordComponent component) {
        Field field = ReflectionUtils.findField(component.getDeclaringRecord(), component.getName());
        Name name = field == null ? null : field.getAnnotation(Name.class);
        return name != null ? name.value() : DataObjectPropertyName.toDashedForm(component.getName());
    }
}
