package io.github.deadline.internal.client;

/** Marks a request factory whose requests are bounded already. Public, so that a proxy can implement it. */
public interface Bounded {}
