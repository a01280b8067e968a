package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.fixtures.Engine;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresR2dbcIT extends R2dbcWriteContract {

    @Override
    Engine engine() {
        return Engine.POSTGRESQL;
    }

    @Override
    String sleep(double seconds) {
        return "select 0 from pg_sleep(" + seconds + ")";
    }

    @Override
    String sleepers() {
        return "select count(*) from pg_stat_activity where wait_event = 'PgSleep'";
    }

    @Override
    String[] routines() {
        return new String[] {
            "create function note(who text) returns int language sql as"
                    + " $$ insert into entry (id, step) values (who, 'noted') returning 1 $$",
            "create function rate() returns int stable language sql as 'select 1'"
        };
    }

    @Override
    String lock() {
        return "select pg_advisory_lock(1)";
    }

    @Override
    String tableLock() {
        return "lock table entry";
    }

    @Override
    String waiters() {
        return "select count(*) from pg_stat_activity where wait_event_type = 'Lock'";
    }

    @Override
    String isLockFree() {
        return "select pg_try_advisory_lock(1)::int";
    }

    @Override
    String parameter() {
        return "$1";
    }

    @ParameterizedTest
    @CsvSource({"keys, ''", "first, returning n", "segments, returning n", "filtered, returning n"})
    void aFirstWriteThatGivesRowsIsUndoneToo(String reading, String clause) throws Exception {
        assertUndone(id -> binds(order() + " " + clause, id, reading));
    }

    /** It is slow, so only one Boot line runs it. */
    @Test
    @EnabledIfSystemProperty(named = "boot.version", matches = "4.*")
    void aCancelThatIsGivenUpOnReachesNoOtherRequest() throws Exception {
        String id = Ledger.newId();
        assertThat(beatCancel(Duration.ofSeconds(6), binds(order(), id, "keys")).status())
                .isEqualTo(200);
        nothingIsLeftBehind();

        // The starter has waited 5 s for the cancel. These two fill the pool until it has arrived.
        String slow = path("/each", slowInsert(id, "other", 2));
        List<CompletableFuture<Reply>> others = Stream.generate(
                        () -> caller().withoutBudget().start("POST", slow))
                .limit(2)
                .toList();

        assertThat(others).allSatisfy(other -> assertThat(other.join().status()).isEqualTo(200));
        ledger.awaitSteps(id, "order", "other", "other");
    }

    @Test
    void aWriteThatGoesAsASimpleQueryIsAwaited() throws Exception {
        String id = Ledger.newId();
        assertAwaited(path("/each", insert(id, "order")));
        ledger.awaitSteps(id, "order");
    }
}
