package io.github.deadline.benchmarks.overload;

/** How a request spends its time. */
enum Work {
    ONE_QUERY(1, 1),
    /** Three queries, each on a borrow of its own. */
    THREE_BORROWS(3, 1),
    /** An insert, a query and a commit. */
    TRANSACTION(3, 1),
    /** A transaction that spends its second half in another, on a second connection. */
    NESTED(6, 1.5),
    /** A vendor's SDK that takes {@link Routes#SDK_MILLIS}, and then a transaction. */
    PUBLISH(3, 1),
    /** A transaction that locks the one row that all requests change. */
    HOT_ROW(2, 1),
    /** A call through a small pool of Apache HttpClient's. */
    APACHE_POOL(0, 1),
    /** A call through a small pool of Reactor Netty's. */
    NETTY_POOL(0, 1),
    /** A call to a third party that finishes every call, in order. */
    THIRD_PARTY(0, 1),
    /** A call to a service that has no limit. */
    ROOMY_CALLEE(0, 1),
    /** A wait that the starter cannot see. */
    SLEEP(0, 1),
    /** As {@link #SLEEP}, for a route that needs nothing scarce. */
    HEALTHY(0, 0),
    COMPUTE(0, 1),
    /** Four calls, to a service that runs a query for each. */
    FOUR_CALLS(4, 1),
    /** Two calls, to a service that runs a query for each. */
    TWO_CALLS(2, 1),
    /** Two calls, to a service that makes {@link #TWO_CALLS} for each. */
    TWO_BY_TWO_CALLS(4, 1);

    final int roundTrips;

    /** How much of the scarce thing it holds, on average. */
    final double connections;

    Work(int roundTrips, double connections) {
        this.roundTrips = roundTrips;
        this.connections = connections;
    }

    boolean writes() {
        return this == TRANSACTION || this == NESTED || this == PUBLISH || this == HOT_ROW;
    }

    /** How many services lie below the one that is called. */
    int servicesBelow() {
        return this == TWO_BY_TWO_CALLS ? 2 : this == FOUR_CALLS ? 1 : 0;
    }
}
