package io.github.deadline;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.github.deadline.internal.budget.AwaitedTask;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Coverage;
import io.github.deadline.internal.budget.Expiries;
import io.github.deadline.internal.budget.FailureReader;
import io.github.deadline.internal.budget.RequestTask;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.budget.ThreadScope;
import io.github.deadline.internal.budget.Writes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

    private static final String ROOT = "io.github.deadline";

    /** From the bottom up. A folder under {@code policy}, {@code support} or {@code integration} has that layer. */
    private static final List<Set<String>> LAYERS = List.of(
            Set.of("time"),
            Set.of("", "budget", "spi"),
            Set.of("properties"),
            Set.of("policy"),
            Set.of("support"),
            Set.of("integration", "extension"),
            Set.of("http", "jdbc", "reactor", "reporting"),
            Set.of("autoconfigure"));

    /** These wait in ways that the SPI has no word for, such as a transaction, a queue or another library's retry. */
    private static final Set<String> ON_POLICIES = Set.of(
            "annotation",
            "client",
            "cloud",
            "executor",
            "feign",
            "idempotency",
            "jdbc",
            "loadbalancer",
            "r2dbc",
            "resilience4j",
            "servlet",
            "springretry",
            "tomcat",
            "webclient",
            "webflux");

    /** Of the policies, these may use only the ones named. */
    private static final Map<String, Set<String>> NARROWER = Map.of(
            "client",
            Set.of("outbound"),
            "feign",
            Set.of("outbound", "retry"),
            "loadbalancer",
            Set.of("outbound", "retry"),
            "springretry",
            Set.of("outbound", "retry"),
            "tomcat",
            Set.of("inbound"));

    /** What such an integration may hold of the core: a budget, its waits and tasks, and words for its reports. */
    private static final Set<Class<?>> HANDLES = Set.of(
            BudgetRuntime.class,
            Budget.class,
            ThreadScope.class,
            Step.class,
            RequestTask.class,
            AwaitedTask.class,
            Writes.Outcome.class,
            Coverage.class,
            Coverage.Kind.class,
            Coverage.Level.class,
            Expiries.class,
            FailureReader.class);

    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(
                    location -> location.contains("/deadline-autoconfigure/") || location.contains("/deadline-core/"))
            .importPackages(ROOT);

    @Test
    void eachLayerUsesOnlyThoseBeneathItAndIntegrationsNeverOneAnother() {
        List<String> violations = MAIN.stream()
                .filter(type -> !isWiring(type))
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
    void integrationsUseTheSpiOrElseAskAPolicy() {
        List<String> violations = MAIN.stream()
                .filter(type -> part(type).get(0).equals("integration"))
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT))
                .filter(use -> !isOpenTo(use.getOriginClass(), use.getTargetClass()))
                .filter(use -> !isOpenToPolicies(use.getOriginClass(), use.getTargetClass()))
                .map(use -> use.getOriginClass().getName() + " -> "
                        + use.getTargetClass().getName())
                .distinct()
                .toList();

        assertThat(violations).isEmpty();
    }

    @Test
    void noIntegrationBeginsAStepOrReachesIntoItsRequest() {
        noClasses()
                .that()
                .resideInAPackage("..internal.integration..")
                .should()
                .accessTargetWhere(
                        target(owner(type(Budget.class))).and(target(nameMatching("begin|beginAnyway|check|request"))))
                .check(MAIN);
    }

    @Test
    void theApiKnowsOnlyTheJdk() {
        classes()
                .that()
                .resideInAnyPackage(ROOT, ROOT + ".spi", "..internal.budget", "..internal.time")
                .should()
                .onlyDependOnClassesThat(
                        resideInAnyPackage("java..", "com.sun.management", "org.jspecify..", ROOT + ".."))
                .check(MAIN);
    }

    @Test
    void policiesKnowNoTransport() {
        noClasses()
                .that()
                .resideInAPackage("..internal.policy..")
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
    void typesThatBootMovedAreNamedOnlyInTheTwinConfigurations() {
        noClasses()
                .that()
                .haveNameNotMatching(".*[.]Boot[34]\\w+AutoConfiguration.*")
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

    /** Wiring lies in its technology's folder, and may use anything. */
    private static boolean isWiring(JavaClass type) {
        return type.getName().contains("AutoConfiguration");
    }

    private static boolean isOpenToPolicies(JavaClass integration, JavaClass used) {
        Set<String> policies = NARROWER.get(part(integration).get(1));
        if (policies != null) {
            return isOpenToNarrower(integration, used, policies);
        }
        return ON_POLICIES.contains(part(integration).get(1))
                && (!part(used).get(0).equals("budget")
                        || isWiring(integration)
                        || HANDLES.stream().anyMatch(used::isEquivalentTo));
    }

    /** Of the core, these may name only what reports coverage, reads a failure or tells the time: never a budget. */
    private static boolean isOpenToNarrower(JavaClass integration, JavaClass used, Set<String> policies) {
        return switch (part(used).get(0)) {
            case "time", "support" -> true;
            case "budget" -> isWiring(integration) || used.getName().matches(".*[.](Coverage|FailureReader)([$].*)?");
            case "integration" -> isWiring(integration);
            case "policy" -> policies.contains(part(used).get(1));
            default -> false;
        };
    }

    private static boolean isOpenTo(JavaClass integration, JavaClass used) {
        return switch (part(used).get(0)) {
            case "", "spi" -> true;
            case "support" -> !used.getSimpleName().equals("PrivateField");
            case "autoconfigure" -> isWiring(integration);
            default -> part(used).equals(part(integration));
        };
    }

    private static boolean mayUse(List<String> from, List<String> to) {
        boolean apart = from.get(0).equals("integration")
                && to.get(0).equals("integration")
                && !from.get(1).equals(to.get(1));
        return layer(to) <= layer(from) && !apart;
    }

    private static int layer(List<String> folders) {
        return IntStream.range(0, LAYERS.size())
                .filter(index -> LAYERS.get(index).contains(folders.get(0)))
                .findFirst()
                .orElseThrow(() -> new AssertionError("Give the package " + folders + " a layer"));
    }

    private static List<String> part(JavaClass type) {
        return List.of(type.getPackageName()
                .replaceFirst("^" + ROOT + "(\\.internal)?\\.?", "")
                .split("\\."));
    }
}
