package io.github.deadline.benchmarks.overload;

/** How a request spends its database time. */
enum Work {
    ONE_QUERY(1, 1),
    /** Three queries, each on a borrow of its own. */
    THREE_BORROWS(3, 1),
    /** An insert, a query and a commit. */
    TRANSACTION(3, 1),
    /** A transaction that spends its second half in another, on a second connection. */
    NESTED(6, 1.5);

    final int roundTrips;

    /** How many connections it holds, on average. */
    final double connections;

    Work(int roundTrips, double connections) {
        this.roundTrips = roundTrips;
        this.connections = connections;
    }
}
