package io.github.deadline.internal.integration.r2dbc;

import java.util.regex.Pattern;

/**
 * How SQL was given to the driver, which decides how it reaches the server and what comes back.
 *
 * @param text the statement, or the first of a batch
 * @param bindings how many sets of parameters it has
 * @param givesKeys whether generated values were asked for
 */
record Form(String text, boolean batch, int bindings, boolean givesKeys) {

    private static final Pattern RETURNING = Pattern.compile("\\breturning\\b", Pattern.CASE_INSENSITIVE);

    static Form batch(String first) {
        return new Form(first, true, 0, false);
    }

    /** Whether it is one statement that runs once. */
    boolean isSingle() {
        return !batch && bindings <= 1;
    }

    /** Whether a single write may give rows besides its count. */
    boolean givesRows() {
        return givesKeys || RETURNING.matcher(text).find();
    }
}
