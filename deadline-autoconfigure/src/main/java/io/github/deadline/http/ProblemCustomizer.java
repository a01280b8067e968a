package io.github.deadline.http;

import java.util.Map;

/**
 * Reshapes the problem documents that the starter sends. Declare one as a bean. It runs for every refusal, perhaps on
 * an event loop, so it must be quick and must not block.
 */
@FunctionalInterface
public interface ProblemCustomizer {

    /**
     * Changes one document before it is sent.
     *
     * @param problem the members of the document, in order. Add, change or remove any. A value may be a string, a
     *     number, a boolean, or a map or list of those. The reply's status and headers stay as they are.
     */
    void customize(Map<String, Object> problem);
}
