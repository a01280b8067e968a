package io.github.deadline.properties;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a dependency's {@code read-only} says. The binder gives a flag as a list of one word.
 *
 * @param all whether every call is a read
 * @param paths otherwise, the patterns of the calls that are
 */
public record ReadOnlyCalls(boolean all, List<String> paths) {

    private static final Set<String> YES = Set.of("true", "yes", "on", "1");
    private static final Set<String> NO = Set.of("false", "no", "off", "0");

    /** Throws if {@code setting} is neither a flag nor paths. */
    public static ReadOnlyCalls of(@Nullable List<String> setting) {
        List<String> entries = setting == null
                ? List.of()
                : setting.stream().map(String::strip).toList();
        String word = entries.size() == 1 ? entries.get(0).toLowerCase(Locale.ROOT) : "";
        if (YES.contains(word) || NO.contains(word)) {
            return new ReadOnlyCalls(YES.contains(word), List.of());
        }
        Require.that(
                entries.stream().allMatch(entry -> entry.startsWith("/")),
                "read-only",
                "must be true, false or a list of paths that begin with /",
                entries);
        return new ReadOnlyCalls(false, entries);
    }

    /** The setting in its plain spelling, such as {@code true} for {@code yes}. */
    List<String> setting() {
        return paths.isEmpty() ? List.of(Boolean.toString(all)) : paths;
    }
}
