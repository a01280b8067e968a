package io.github.deadline.internal.policy.inbound;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds what Spring accepts as a path pattern, but would never match as its author meant it to. */
final class PatternMistakes {

    /** A variable may hold a regular expression, with one more level of braces in it. */
    private static final Pattern VARIABLE = Pattern.compile("\\{(?:[^{}]|\\{[^{}]*})*}");

    private static final List<Mistake> MISTAKES = List.of(
            new Mistake("^\\w+://", "it is a URL. Give only the path within the application"),
            new Mistake("^[A-Za-z,]+\\s+/", "it begins with a method. List methods under 'methods'"),
            new Mistake("^[\"'`\\u2018\\u201c]|[\"`\\u2019\\u201d]$", "its quotes would be part of the path"),
            new Mistake(
                    ";|[,\\s]/|,\\s|\\*,|,$",
                    "it is a list. Give each pattern an entry of its own, and leave out matrix variables"),
            new Mistake(
                    "[\\^|\\\\\\[\\]]|\\$$|\\.\\+|(?<![*}])\\.\\*|\\)[?*+]",
                    "it looks like a regular expression. Write /api/** for all that is below /api, /report.{type} for"
                            + " any extension, or {name:regex} for one segment"),
            new Mistake("[^/]\\*\\*|\\*\\*[^/]", "** must be a whole segment, as in /api/**"),
            new Mistake("/:\\w|<[\\w:]+>", "a variable is written {name}"),
            new Mistake("\\?.*=|#", "only the path is matched, without a query, a fragment or a comment"),
            new Mistake("%\\p{XDigit}{2}", "paths are matched once decoded, so write the character itself"),
            new Mistake("//", "it has an empty segment"),
            new Mistake("^!", "a pattern cannot be negated. Put an entry for the exception first"),
            new Mistake("[\\p{Cf}\\p{Cc}\\u00a0]", "it holds an invisible character"));

    private record Mistake(Pattern sign, String reason) {

        Mistake(String sign, String reason) {
            this(Pattern.compile(sign), reason);
        }
    }

    private PatternMistakes() {}

    /** What is wrong with {@code pattern}, or null. */
    static @Nullable String find(String pattern) {
        String literal = VARIABLE.matcher(pattern).replaceAll("{}");
        return MISTAKES.stream()
                .filter(mistake -> mistake.sign().matcher(literal).find())
                .map(Mistake::reason)
                .findFirst()
                .orElse(null);
    }
}
