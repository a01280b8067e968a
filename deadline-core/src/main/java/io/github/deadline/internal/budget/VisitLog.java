package io.github.deadline.internal.budget;

/** What admission remembers of a request's turns at scarce resources. The request only carries it. */
public interface VisitLog {}
