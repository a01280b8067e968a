package io.github.deadline.internal.integration.springai;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Finds the addresses that the auto-configured models send their prompts to. */
final class ModelEndpoints {

    /**
     * A vendor, as it is named under {@code spring.ai}.
     *
     * @param paths with and without the version, which Spring AI 2 has moved into some base URLs
     */
    private record Vendor(String name, String baseUrl, List<String> paths) {}

    private static final List<String> OPENAI_PATHS =
            List.of("/v1/chat/completions", "/chat/completions", "/v1/embeddings", "/embeddings");

    private static final List<Vendor> VENDORS = List.of(
            new Vendor("openai", "https://api.openai.com", OPENAI_PATHS),
            new Vendor("mistralai", "https://api.mistral.ai", OPENAI_PATHS),
            new Vendor("deepseek", "https://api.deepseek.com", OPENAI_PATHS),
            new Vendor("anthropic", "https://api.anthropic.com", List.of("/v1/messages")),
            new Vendor("ollama", "http://localhost:11434", List.of("/api/chat", "/api/embed")));

    private ModelEndpoints() {}

    /** {@code hasModel} says whether there is a bean that Spring AI has configured for a vendor. */
    static Stream<URI> of(Environment environment, Predicate<String> hasModel) {
        return VENDORS.stream().filter(vendor -> hasModel.test(vendor.name())).flatMap(vendor -> {
            String prefix = "spring.ai." + vendor.name() + ".";
            List<String> paths = Stream.concat(
                            vendor.paths().stream(),
                            settings(
                                    environment,
                                    prefix,
                                    "completions-path",
                                    "chat.completions-path",
                                    "embedding.embeddings-path"))
                    .toList();
            return Stream.concat(
                            Stream.of(settings(environment, prefix, "base-url")
                                    .findFirst()
                                    .orElse(vendor.baseUrl())),
                            settings(environment, prefix, "chat.base-url", "embedding.base-url"))
                    .flatMap(base -> paths.stream().flatMap(path -> address(base, path)));
        });
    }

    /** Bound as Spring AI binds them, which leaves an unset placeholder as it is. */
    private static Stream<String> settings(Environment environment, String prefix, String... keys) {
        return Stream.of(keys)
                .flatMap(key -> Stream.ofNullable(
                        Binder.get(environment).bind(prefix + key, String.class).orElse(null)));
    }

    private static Stream<URI> address(String base, String path) {
        try {
            URI address = new URI(base.strip() + "/" + path).normalize();
            return address.getRawAuthority() == null ? Stream.empty() : Stream.of(address);
        } catch (URISyntaxException invalid) {
            // Spring AI has its own error for that.
            return Stream.empty();
        }
    }
}
