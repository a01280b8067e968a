package io.github.deadline.sample.demo;

import java.util.Locale;

/** Something that a scenario measures. */
public enum Figure {
    REQUESTS("requests", "%.0f"),
    WAITED("the user waited, median", "%.0f ms"),
    WORK_AFTER_LEAVING("work after the user left, per request", "%.0f ms"),
    LATEST_WORK("last work, past the deadline", "%.0f ms"),
    POOL_WAIT("pool wait, p99", "%.0f ms"),
    GOODPUT("answered within the budget", "%.0f/s"),
    CALLS_FOR_ONE("calls to the venue, one request", "%.0f"),
    CALLS_PER_REQUEST("calls to the venue per request, under load", "%.2f"),
    SUCCEEDED("succeeded", "%.2f %%"),
    GOODPUT_LOST("goodput that the healthy venue lost", "%.1f %%"),
    ERRORS("errors after the step", "%.0f"),
    ROWS("rows in the orders table", "%.0f"),
    SEATS_TAKEN("seats taken", "%.0f");

    private final String label;
    private final String format;

    Figure(String label, String format) {
        this.label = label;
        this.format = format;
    }

    String label() {
        return label;
    }

    String format(double value) {
        return String.format(Locale.ROOT, format, value);
    }
}
