package io.github.deadline.sample.lab;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** The bytes in use after a full collection. */
@Endpoint(id = "heap")
class HeapEndpoint {

    @ReadOperation
    long live() {
        long least = Long.MAX_VALUE;
        // The serial collector leaves some dead space in place, except on every fourth full collection.
        for (int collection = 0; collection < 4; collection++) {
            ManagementFactory.getMemoryMXBean().gc();
            least = Math.min(least, leftByTheCollection());
        }
        return least;
    }

    /** The heap's present usage would also count the buffers that threads have since claimed to allocate in. */
    private static long leftByTheCollection() {
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }
}
