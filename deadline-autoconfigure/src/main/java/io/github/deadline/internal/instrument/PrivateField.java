package io.github.deadline.internal.instrument;

import java.lang.reflect.Field;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * Reads, and never writes, a field that Spring has no getter for: a client's request factory, or the transport's own
 * request, which alone can abort a call. The client tests pin each of these on every Boot line.
 */
public final class PrivateField extends ClassValue<Optional<Field>> {

    private final String name;

    public PrivateField(String name) {
        this.name = name;
    }

    /** Null if {@code owner} has no such field, or it holds no {@code type}. */
    public <T> @Nullable T read(Object owner, Class<T> type) {
        Object value = get(owner.getClass())
                .map(field -> ReflectionUtils.getField(field, owner))
                .orElse(null);
        return type.isInstance(value) ? type.cast(value) : null;
    }

    @Override
    protected Optional<Field> computeValue(Class<?> type) {
        return Optional.ofNullable(ReflectionUtils.findField(type, name)).filter(Field::trySetAccessible);
    }
}
