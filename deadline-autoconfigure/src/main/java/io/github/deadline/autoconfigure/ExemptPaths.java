package io.github.deadline.autoconfigure;

import java.util.function.Predicate;

/** Paths that never get a deadline. */
interface ExemptPaths extends Predicate<String> {}
