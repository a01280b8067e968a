package io.github.deadline.internal.reporting;

import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** The spread of a duration, in milliseconds. */
public record Millis(double p50, double p99, double max) {

    /** An empty histogram of microseconds, which grows to fit and is exact to {@code digits} figures. */
    static Histogram histogram(int digits) {
        return new Histogram(digits);
    }

    static void record(Histogram histogram, long nanos) {
        histogram.recordValue(TimeUnit.NANOSECONDS.toMicros(Math.max(0, nanos)));
    }

    static Millis of(Histogram micros) {
        return new Millis(
                micros.getValueAtPercentile(50) / 1e3,
                micros.getValueAtPercentile(99) / 1e3,
                micros.getMaxValue() / 1e3);
    }

    /** Rounds a figure for people to read. */
    static double round(double value) {
        return Math.round(value * 1e3) / 1e3;
    }

    static double ratio(long part, long whole) {
        return whole == 0 ? 0 : round((double) part / whole);
    }
}
