package io.github.deadline;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.http.DeadlineClients;
import io.github.deadline.internal.integration.resilience4j.DeadlineResilience4jAutoConfiguration;
import io.github.deadline.jdbc.DeadlineDataSources;
import io.github.deadline.properties.DeadlineProperties;
import io.github.deadline.reactor.ReactorDeadlines;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.util.ReflectionUtils;

class DocumentationTest {

    private static final Path ROOT = Path.of("..");
    private static final List<Class<?>> API = List.of(
            Deadlines.class,
            Deadline.class,
            DeadlineScope.class,
            DeadlineListener.class,
            ReactorDeadlines.class,
            DeadlineClients.class,
            DeadlineDataSources.class);

    @Test
    void theReferenceListsEveryKeyWithItsDefault() throws IOException {
        Map<String, String> documented = new TreeMap<>();
        find("(?m)^\\| `([^`]+)` \\| `?([^`|]*?)`? ?\\|", ROOT.resolve("docs/configuration.md"))
                .forEach(row -> documented.put(row.group(1), row.group(2)));
        Map<String, String> bound = new TreeMap<>();
        collectKeys(DeadlineProperties.class, "", bound);

        assertThat(documented).containsExactlyEntriesOf(bound);
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyExampleOfSettingsBinds(Path page) throws IOException {
        for (MatchResult block : find("(?s)```yaml\\n(.*?)```", page)) {
            var yaml = new ByteArrayResource(block.group(1).getBytes(StandardCharsets.UTF_8));
            List<PropertySource<?>> sources = new YamlPropertySourceLoader().load("example", yaml);

            new ApplicationContextRunner()
                    .withConfiguration(AutoConfigurations.of(
                            DeadlineAutoConfiguration.class, DeadlineResilience4jAutoConfiguration.class))
                    .withInitializer(
                            context -> sources.forEach(context.getEnvironment().getPropertySources()::addFirst))
                    .run(context -> assertThat(context).as(block.group(1)).hasNotFailed());
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyCallThatAPageShowsExists(Path page) throws IOException {
        for (Class<?> api : API) {
            assertThat(find("\\b" + api.getSimpleName() + "(?:\\.|::)([a-z]\\w+)", page))
                    .extracting(call -> call.group(1))
                    .isSubsetOf(Stream.of(api.getMethods()).map(Method::getName).toList());
        }
    }

    @Test
    void theApiPageShowsEveryPublicCall() throws IOException {
        String page = Files.readString(ROOT.resolve("docs/api.md"));

        for (Class<?> api : API) {
            assertThat(page).contains(api.getPackageName(), api.getSimpleName());
            assertThat(ReflectionUtils.getDeclaredMethods(api))
                    .filteredOn(method ->
                            Modifier.isPublic(method.getModifiers()) && !ReflectionUtils.isObjectMethod(method))
                    .allSatisfy(method -> assertThat(page).contains(method.getName() + "("));
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkWithinTheProjectLeadsSomewhere(Path page) throws IOException {
        for (MatchResult link : find("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)", page)) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(anchors(target)).as(link.group()).contains(link.group(2));
            }
        }
    }

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList();
        }
    }

    /** As GitHub derives them from the headings. */
    private static List<String> anchors(Path page) throws IOException {
        return find("(?m)^#+ (.+)", page).stream()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static List<MatchResult> find(String regex, Path page) throws IOException {
        return Pattern.compile(regex).matcher(Files.readString(page)).results().toList();
    }

    private static void collectKeys(Class<?> settings, String prefix, Map<String, String> keys) {
        for (Parameter parameter : BeanUtils.getResolvableConstructor(settings).getParameters()) {
            Name name = parameter.getAnnotation(Name.class);
            String key =
                    prefix + (name != null ? name.value() : DataObjectPropertyName.toDashedForm(parameter.getName()));
            Class<?> type = parameter.getType();
            Class<?> element = ResolvableType.forType(parameter.getParameterizedType())
                    .getGeneric(type == Map.class ? 1 : 0)
                    .toClass();
            DefaultValue value = parameter.getAnnotation(DefaultValue.class);
            if (type.isRecord()) {
                collectKeys(type, key + ".", keys);
            } else if (element.isRecord()) {
                collectKeys(element, key + (type == Map.class ? ".<name>." : "[]."), keys);
            } else {
                keys.put(key, value == null ? "" : String.join(", ", value.value()));
            }
        }
    }
}
