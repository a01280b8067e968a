package io.github.deadline.differential;

/** The application's bean that carries out {@link Operation}s. */
public interface Clients {

    /** {@code millis} is how slow to be, where the server can be told. */
    void run(Operation operation, int step, int millis, Runnable body);

    /** Whether a later request finds what it would not on stock Boot, such as a lock that is still held. */
    boolean leftBehind(Operation operation, int step);
}
