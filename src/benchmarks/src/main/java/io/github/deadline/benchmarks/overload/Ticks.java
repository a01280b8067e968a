package io.github.deadline.benchmarks.overload;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Processor time since boot, and the part of it that a virtual machine's host gave to others. Only Linux says. */
record Ticks(long all, long stolen) {

    private static final Path STAT = Path.of("/proc/stat");
    private static final int STOLEN_COLUMN = 7;

    static Ticks now() throws IOException {
        if (!Files.exists(STAT)) {
            return new Ticks(0, 0);
        }
        long[] columns = Arrays.stream(Files.readAllLines(STAT).get(0).split(" +"))
                .skip(1)
                .limit(STOLEN_COLUMN + 1)
                .mapToLong(Long::parseLong)
                .toArray();
        return new Ticks(Arrays.stream(columns).sum(), columns[STOLEN_COLUMN]);
    }

    double shareStolenSince(Ticks earlier) {
        return (double) (stolen - earlier.stolen) / Math.max(1, all - earlier.all);
    }
}
