package io.github.deadline.sample.demo.live;

import io.github.deadline.sample.demo.rig.Shop;
import io.github.deadline.sample.demo.rig.Venue.Condition;
import java.util.Objects;

/** What the page sets. {@code rate} is in requests a second, and {@code attempts} holds for each of three layers. */
record Controls(
        boolean starter, int rate, int queryMillis, int poolSize, int budgetMillis, int attempts, VenueState venue) {

    static final Controls CALM = new Controls(true, 20, 20, Shop.POOL_SIZE, 500, 3, VenueState.HEALTHY);

    Controls {
        within("rate", rate, 0, 200);
        within("queryMillis", queryMillis, 0, 500);
        within("poolSize", poolSize, 1, 20);
        within("budgetMillis", budgetMillis, 50, 2000);
        within("attempts", attempts, 1, 3);
        Objects.requireNonNull(venue, "venue is required");
    }

    Controls withStarter(boolean on) {
        return new Controls(on, rate, queryMillis, poolSize, budgetMillis, attempts, venue);
    }

    private static void within(String name, int value, int least, int most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(name + " must be from " + least + " to " + most + ", but is " + value);
        }
    }

    enum VenueState {
        HEALTHY,
        FLAKY,
        DEAD,
        STALLED;

        Condition condition() {
            return switch (this) {
                case HEALTHY -> Condition.HEALTHY;
                case FLAKY -> Condition.FLAKY;
                case DEAD -> Condition.DEAD;
                case STALLED -> Condition.STALLED;
            };
        }
    }
}
