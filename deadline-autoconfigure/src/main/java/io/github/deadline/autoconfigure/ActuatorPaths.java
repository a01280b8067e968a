package io.github.deadline.autoconfigure;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.util.function.SingletonSupplier;

/** The paths of Actuator's endpoints. They are read at the first request, because filters are made before them. */
final class ActuatorPaths implements ExemptPaths {

    private final Supplier<List<String>> roots;

    ActuatorPaths(ObjectProvider<PathMappedEndpoints> endpoints, String servletPath) {
        String prefix = servletPath.replaceFirst("/$", "");
        this.roots = SingletonSupplier.of(() -> endpoints.stream()
                .flatMap(mapped -> mapped.getBasePath().isEmpty()
                        ? mapped.getAllPaths().stream()
                        : Stream.of(mapped.getBasePath()))
                .map(root -> prefix + root)
                .toList());
    }

    @Override
    public boolean test(String path) {
        for (String root : roots.get()) {
            if (path.startsWith(root) && (path.length() == root.length() || path.charAt(root.length()) == '/')) {
                return true;
            }
        }
        return false;
    }
}
