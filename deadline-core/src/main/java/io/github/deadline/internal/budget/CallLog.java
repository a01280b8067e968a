package io.github.deadline.internal.budget;

/** What the retry policy remembers of the HTTP calls of a request, or of one retry in it. Budgets only carry it. */
public interface CallLog {}
