package io.github.deadline.sample.lab;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** The bytes in use after a full collection. */
@Endpoint(id = "heap")
class HeapEndpoint {

    @ReadOperation
    long live() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        long least = Long.MAX_VALUE;
        // The serial collector leaves some dead space in place, except on every fourth full collection.
        for (int collection = 0; collection < 4; collection++) {
            memory.gc();
            least = Math.min(least, memory.getHeapMemoryUsage().getUsed());
        }
        return least;
    }
}
