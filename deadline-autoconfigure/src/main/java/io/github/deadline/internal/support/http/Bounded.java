package io.github.deadline.internal.support.http;

/** Marks a request factory whose requests are bounded already. Public, so that a proxy can implement it. */
public interface Bounded {}
