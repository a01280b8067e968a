package io.github.deadline.internal.integration.client;

/** Marks a request factory whose requests are bounded already. Public, so that a proxy can implement it. */
public interface Bounded {}
