package io.github.deadline.spi;

/** The bean from which an integration gets its handle on the running application. */
public interface Integrations {

    /**
     * The handle of one integration. Ask for it while the application starts.
     *
     * @param name lower-case words joined by dashes. It is the phase in replies, meters and the time account, and the
     *     key under {@code deadline.integrations}.
     * @throws IllegalArgumentException if the name has another form
     */
    Integration named(String name);
}
