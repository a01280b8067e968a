package io.github.deadline.internal.budget;

import org.jspecify.annotations.Nullable;

/** What the application has said of a route's writes. */
public enum Protection {
    /** Nothing, so the starter guesses at writes that it cannot see. */
    GUESSED,
    /** The request always finishes once its handler has begun. */
    ALWAYS,
    /** The starter sees all of the route's writes. */
    NONE;

    /** From a route's {@code protected} setting. */
    public static Protection of(@Nullable Boolean setting) {
        return setting == null ? GUESSED : setting ? ALWAYS : NONE;
    }
}
