package io.github.deadline.sample.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.sample.demo.rig.Service;
import io.github.deadline.sample.demo.rig.Shop;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Paths and hosts come from callers, so nothing may be kept for each. -Dcardinality.names sets how many. */
class CardinalityIT {

    private static final int NAMES = Integer.getInteger("cardinality.names", 1_000);

    /** More than any of the limits on names, so that those are full before the first count. */
    private static final int WARM_UP = 600;

    /** A server's buffers grow with the most connections that it has had at once. */
    private static final long HEAP_NOISE = 1 << 20;

    private static final String[] BUDGET = {"Deadline-Remaining-Ms", "30000"};

    @Test
    void distinctPathsAndHostsLeaveMetersAndMemoryFlat() {
        Shop shop = RunningShops.H2.get();
        visit(shop, 0, WARM_UP);
        List<Size> before = List.of(Size.of(shop.gateway()), Size.of(shop.inventory()));

        visit(shop, WARM_UP, WARM_UP + NAMES);

        List<Size> after = List.of(Size.of(shop.gateway()), Size.of(shop.inventory()));
        System.out.println("Gateway and inventory around " + NAMES + " names: " + before + ", then " + after);
        assertThat(after).zipSatisfy(before, (now, earlier) -> {
            assertThat(now.series()).isPositive().isEqualTo(earlier.series());
            assertThat(now.heapBytes() - earlier.heapBytes()).isLessThan(HEAP_NOISE);
        });
        assertThat(shop.arena().collectCalls()).isEqualTo(WARM_UP + NAMES);
        assertThat(Http.actuator(shop.inventory(), "prometheus")).contains("dependency=\"other\"");
    }

    /** Each name is a path and a host to call. Every tenth is also a path that has no handler, on both web stacks. */
    private static void visit(Shop shop, int from, int to) {
        IntStream.range(from, to).parallel().forEach(index -> {
            String name = "/name-" + index;
            assertThat(Http.get(shop.inventory(), "/webhooks" + name, BUDGET)).isEqualTo(200);
            if (index % 10 == 0) {
                assertThat(Http.get(shop.gateway(), name, BUDGET)).isEqualTo(404);
                assertThat(Http.get(shop.inventory(), name, BUDGET)).isEqualTo(404);
            }
        });
    }

    private record Size(long series, long heapBytes) {

        static Size of(Service service) {
            long series = Http.actuator(service, "prometheus")
                    .lines()
                    .filter(line -> line.startsWith("deadline_") && !line.contains("/actuator"))
                    .count();
            return new Size(series, Long.parseLong(Http.actuator(service, "heap")));
        }
    }
}
