package io.github.deadline.it.harm;

import io.github.deadline.fixtures.Engine;

class PostgresR2dbcIT extends R2dbcContract {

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
    String isLockFree() {
        return "select pg_try_advisory_lock(1)::int";
    }

    @Override
    String parameter() {
        return "$1";
    }
}
