package io.github.deadline.sample.demo.live;

import io.github.deadline.sample.demo.rig.Shop;
import java.time.Duration;

/** The shop without the starter, and the shop with it. */
record Shops(Shop off, Shop on) {

    Shop inUse(Controls controls) {
        return controls.starter() ? on : off;
    }

    Shop idle(Controls controls) {
        return controls.starter() ? off : on;
    }

    /** So that its backlog is soon gone, and takes no CPU from the other. */
    void relieveIdle(Controls controls) {
        if (idle(controls).stopped().isEmpty()) {
            idle(controls).endFaults();
        }
    }

    void apply(Controls controls) {
        Shop shop = inUse(controls);
        shop.attempts(controls.attempts(), controls.attempts());
        shop.inventory().database(Duration.ofMillis(controls.queryMillis()), controls.poolSize());
        shop.arena().become(controls.venue().condition());
    }
}
