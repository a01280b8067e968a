package io.github.deadline.internal.budget;

/**
 * A budget on its way to a callee.
 *
 * @param nanos at least a millisecond
 * @param advisory whether the callee should only measure it
 */
public record Forwarded(long nanos, boolean advisory) {}
