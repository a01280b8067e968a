package io.github.deadline.internal.budget;

import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the {@link FailureReader} for an exception. */
public final class FailureReaders {

    private static final List<FailureReader> ALL =
            ServiceLoader.load(FailureReader.class, FailureReader.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private FailureReaders() {}

    public static @Nullable FailureReader of(Throwable failure) {
        for (Class<?> type = failure.getClass(); type != null; type = type.getSuperclass()) {
            for (FailureReader reader : ALL) {
                if (reader.types().contains(type.getName())) {
                    return reader;
                }
            }
        }
        return null;
    }
}
