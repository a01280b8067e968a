package io.github.deadline.testing;

import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;

/** Spring Security is on the test classpath, but configures itself only where {@code test.security} is true. */
public final class SecurityOnRequest implements AutoConfigurationImportFilter, EnvironmentAware {

    private boolean wanted;

    @Override
    public void setEnvironment(Environment environment) {
        wanted = environment.getProperty("test.security", Boolean.class, false);
    }

    @Override
    public boolean[] match(String[] candidates, AutoConfigurationMetadata metadata) {
        boolean[] matches = new boolean[candidates.length];
        for (int index = 0; index < candidates.length; index++) {
            matches[index] = wanted || candidates[index] == null || !candidates[index].contains(".security.");
        }
        return matches;
    }
}
