package io.github.deadline.it.harm;

import io.github.deadline.fixtures.Engine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MariaDbR2dbcIT extends R2dbcWriteContract {

    @Override
    Engine engine() {
        return Engine.MARIADB;
    }

    @Override
    String sleep(double seconds) {
        return "select sleep(" + seconds + ")";
    }

    @Override
    String sleepers() {
        return "select count(*) from information_schema.processlist where state = 'User sleep'";
    }

    @Override
    String[] routines() {
        return new String[] {
            "create function note(who text) returns int modifies sql data"
                    + " begin insert into entry (id, step) values (who, 'noted'); return 1; end",
            "create function rate() returns int reads sql data return 1",
            "create table visit (n int) engine = MyISAM"
        };
    }

    @Override
    String lock() {
        return "select get_lock('report', 1)";
    }

    @Override
    String tableLock() {
        return "lock tables entry write";
    }

    @Override
    String waiters() {
        return "select count(*) from information_schema.processlist where state like 'Waiting for table%'";
    }

    @Override
    String isLockFree() {
        return "select is_free_lock('report')";
    }

    @Override
    String parameter() {
        return "?";
    }

    @Test
    void aChangeToATableThatCannotRollBackLetsItsTransactionFinish() throws Exception {
        assertFinishes(
                id -> path("/transaction", "insert into visit values (1)", sleep(LATE), insert(id, "order")), "order");
    }

    @Test
    void anUndoneWriteFailsAlthoughItsResultIsNotRead() throws Exception {
        assertUndone(id -> binds(order(), id, "nothing"));
    }

    @ParameterizedTest
    @CsvSource({"keys, ''", "nothing, returning n", "nothing, /* a returning customer */"})
    void aWriteThatMayGiveRowsIsAwaited(String reading, String clause) throws Exception {
        String id = Ledger.newId();
        assertAwaited(binds(order() + " " + clause, id, reading));
        ledger.awaitSteps(id, "order");
    }

    @Test
    void aWriteThatCouldIgnoreItsKillIsAwaited() throws Exception {
        String id = Ledger.newId();
        assertAwaited(binds("insert ignore into entry (id, step) values (?, 'order')", id, "count"));
        ledger.awaitSteps(id, "order");
    }
}
