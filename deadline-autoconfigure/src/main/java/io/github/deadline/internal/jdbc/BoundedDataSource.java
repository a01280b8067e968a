package io.github.deadline.internal.jdbc;

/** Marks a data source that is under the starter, so that it is never wrapped twice. */
public interface BoundedDataSource {}
