package io.github.deadline.it.harm;

/** How the application under test is run. Its code is the same each time. */
enum Setup {
    /** The control, with the starter switched off. */
    STOCK("/plain"),
    DEFAULTS("/plain"),
    /** A route with {@code protected: false}, where no guess at an unseen write can make a case pass by luck. */
    NO_GUESSES("/seen");

    private final String prefix;

    Setup(String prefix) {
        this.prefix = prefix;
    }

    String prefix() {
        return prefix;
    }
}
