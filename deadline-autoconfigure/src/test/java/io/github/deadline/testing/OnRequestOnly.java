package io.github.deadline.testing;

import java.util.List;
import java.util.Map;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;

/** Libraries on the test classpath that configure themselves only where a test sets, say, {@code test.security}. */
public final class OnRequestOnly implements AutoConfigurationImportFilter, EnvironmentAware {

    private static final Map<String, String> NAME_PARTS =
            Map.of("test.security", ".security.", "test.brave", ".Brave", "test.otel", ".OpenTelemetry");

    private List<String> unwanted;

    @Override
    public void setEnvironment(Environment environment) {
        unwanted = NAME_PARTS.keySet().stream()
                .filter(key -> !environment.getProperty(key, Boolean.class, false))
                .map(NAME_PARTS::get)
                .toList();
    }

    @Override
    public boolean[] match(String[] candidates, AutoConfigurationMetadata metadata) {
        boolean[] matches = new boolean[candidates.length];
        for (int index = 0; index < candidates.length; index++) {
            matches[index] = candidates[index] == null || unwanted.stream().noneMatch(candidates[index]::contains);
        }
        return matches;
    }
}
