package io.github.deadline.testing;

import io.github.deadline.properties.DeadlineProperties;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/** Settings as Boot would bind them. */
public final class TestSettings {

    private TestSettings() {}

    /** Each setting is {@code key=value}, without the prefix {@code deadline}. */
    public static DeadlineProperties bind(String... settings) {
        Map<String, String> values = Arrays.stream(settings)
                .map(setting -> setting.split("=", 2))
                .collect(Collectors.toMap(pair -> "deadline." + pair[0], pair -> pair[1]));
        return new Binder(new MapConfigurationPropertySource(values))
                .bindOrCreate("deadline", DeadlineProperties.class);
    }
}
