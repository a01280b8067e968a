package io.github.deadline;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

    private static final String ROOT = "io.github.deadline";

    /** A package's public face, such as {@code jdbc}, counts as one with its {@code internal} twin. */
    private static final Set<String> ADAPTERS = Set.of(
            "annotation",
            "client",
            "cloud",
            "executor",
            "extension",
            "idempotency",
            "jdbc",
            "reactor",
            "resilience4j",
            "security",
            "servlet",
            "springretry",
            "tomcat",
            "webclient",
            "webflux");

    private static final Set<String> POLICIES = Set.of("admission", "entrance", "inbound", "outbound", "retry", "wire");

    private static final List<Set<String>> LAYERS = List.of(
            Set.of("time"),
            Set.of("", "budget", "spi"),
            Set.of("properties"),
            POLICIES,
            Set.of("instrument", "reactive"),
            ADAPTERS,
            Set.of("http", "reporting"),
            Set.of("autoconfigure"));

    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(
                    location -> location.contains("/deadline-autoconfigure/") || location.contains("/deadline-core/"))
            .importPackages(ROOT);

    @Test
    void eachLayerUsesOnlyThoseBeneathItAndAdaptersNeverOneAnother() {
        List<String> violations = MAIN.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT))
                .filter(use -> !mayUse(part(use.getOriginClass()), part(use.getTargetClass())))
                .map(use -> use.getOriginClass().getName() + " -> "
                        + use.getTargetClass().getName())
                .distinct()
                .toList();

        assertThat(violations).isEmpty();
    }

    @Test
    void theApiKnowsOnlyTheJdk() {
        classes()
                .that()
                .resideInAnyPackage(ROOT, ROOT + ".spi", "..internal.budget", "..internal.time")
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage("java..", "org.jspecify..", ROOT + ".."))
                .check(MAIN);
    }

    @Test
    void policiesKnowNoTransport() {
        noClasses()
                .that()
                .resideInAnyPackage(POLICIES.stream()
                        .map(name -> ROOT + ".internal." + name)
                        .toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("jakarta..", "reactor..", "java.sql..", "com.zaxxer..", "org.apache.catalina..")
                .check(MAIN);
    }

    @Test
    void onlyReportingAndWiringKnowMeters() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..reporting..", "..autoconfigure..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.micrometer.core..", "io.micrometer.tracing..")
                .check(MAIN);
    }

    @Test
    void typesThatBootMovedAreNamedOnlyInTheTwinPackages() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..boot3", "..boot4")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework.boot.restclient..",
                        "org.springframework.boot.tomcat..",
                        "org.springframework.boot.webclient..",
                        "org.springframework.boot.web.client..",
                        "org.springframework.boot.web.embedded..",
                        "org.springframework.boot.web.reactive..",
                        "org.springframework.boot.web.servlet.filter..")
                .check(MAIN);
    }

    private static boolean mayUse(String from, String to) {
        return from.equals(to) || layer(to) < layer(from) || (layer(to) == layer(from) && !ADAPTERS.contains(from));
    }

    private static int layer(String part) {
        return IntStream.range(0, LAYERS.size())
                .filter(index -> LAYERS.get(index).contains(part))
                .findFirst()
                .orElseThrow(() -> new AssertionError("Give the package '" + part + "' a layer"));
    }

    private static String part(JavaClass type) {
        return type.getPackageName()
                .replaceFirst("^" + ROOT + "(\\.internal)?\\.?", "")
                .split("\\.")[0];
    }
}
