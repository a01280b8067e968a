package io.github.deadline.test;

import java.util.List;
import java.util.Set;
import org.springframework.boot.autoconfigure.AutoConfigurationImportSelector;
import org.springframework.core.annotation.AnnotationAttributes;
import org.springframework.core.type.AnnotationMetadata;

/** Selects the starter's auto-configurations from its own list, so that there is no second list to keep in step. */
final class DeadlineImports extends AutoConfigurationImportSelector {

    private static final List<String> PACKAGES =
            List.of("io.github.deadline.autoconfigure.", "io.github.deadline.internal.");

    /** A slice switches auto-configuration off. */
    @Override
    protected boolean isEnabled(AnnotationMetadata metadata) {
        return true;
    }

    @Override
    protected AnnotationAttributes getAttributes(AnnotationMetadata metadata) {
        return new AnnotationAttributes();
    }

    @Override
    protected List<String> getCandidateConfigurations(AnnotationMetadata metadata, AnnotationAttributes attributes) {
        return super.getCandidateConfigurations(metadata, attributes).stream()
                .filter(name -> PACKAGES.stream().anyMatch(name::startsWith))
                .toList();
    }

    @Override
    protected Set<String> getExclusions(AnnotationMetadata metadata, AnnotationAttributes attributes) {
        return Set.copyOf(getExcludeAutoConfigurationsProperty());
    }
}
