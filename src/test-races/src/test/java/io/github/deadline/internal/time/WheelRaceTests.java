package io.github.deadline.internal.time;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.deadline.testing.Race;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class WheelRaceTests {

    @Test
    void cancellingAnAlarmDuringASweepNeitherLosesNorRepeatsItsNeighbours() {
        Race.explore(race -> {
            WheelSlot slot = new WheelSlot();
            AtomicInteger fired = new AtomicInteger();
            slot.add(1, fired::incrementAndGet);
            Clock.Alarm cancelled = slot.add(1, () -> {});
            slot.add(1, fired::incrementAndGet);

            race.fork(() -> slot.removeDue(1).forEach(Runnable::run));
            cancelled.cancel();
            race.join();

            assertEquals(2, fired.get());
            assertTrue(slot.isEmpty(), "empty");
        });
    }
}
