package io.github.deadline.differential;

import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The application's SQL in one database's words. Session state is named after its step, so a leak has an owner. */
public final class Sql {

    private final boolean postgres;

    public Sql(Engine engine) {
        this.postgres = engine == Engine.POSTGRESQL;
    }

    public String[] schema() {
        String function = postgres
                ? "create function note(n int) returns int language sql as 'insert into marks values (n, 0); select n'"
                : "create function note(n int) returns int begin insert into marks values (n, 0); return n; end";
        return new String[] {"create table marks (step int, slept int)", function};
    }

    public String read(int millis) {
        if (millis == 0) {
            return "select step from marks limit 1";
        }
        return (postgres ? "select 0 from pg_sleep(%s)" : "select sleep(%s)").formatted(millis / 1000.0);
    }

    public String insert(int millis) {
        if (millis == 0) {
            return "insert into marks values (?, 0)";
        }
        return (postgres
                        ? "insert into marks select ?, 0 from pg_sleep(%s)"
                        : "insert into marks values (?, sleep(%s))")
                .formatted(millis / 1000.0);
    }

    public static List<Integer> marksIn(TestDatabase database) {
        return new JdbcTemplate(new DriverManagerDataSource(database.url(), database.user(), ""))
                .queryForList("select step from marks", Integer.class);
    }

    /** How to take, give back and look for some session state. The probe gives 1 while it is there. */
    record State(String take, String release, String probe) {}

    State state(Step step) {
        State words = postgres ? postgresState(step) : mariaDbState(step);
        int id = step.id();
        return new State(words.take.formatted(id), words.release.formatted(id), words.probe.formatted(id));
    }

    private static State postgresState(Step step) {
        String setting = "select count(*) where current_setting('app.tenant%d', true) = 'a'";
        return switch (step.kind()) {
            case LOCK ->
                new State(
                        "select pg_advisory_lock(%d)",
                        "select pg_advisory_unlock(%d)",
                        "select count(*) from pg_locks where locktype = 'advisory' and objid = %d"
                                + " and pid = pg_backend_pid()");
            case SETTING -> new State("set app.tenant%d = 'a'", "reset app.tenant%d", setting);
            case SETTING_BY_QUERY ->
                new State(
                        "select set_config('app.tenant%d', 'a', false)",
                        "select set_config('app.tenant%d', '', false)", setting);
            default ->
                new State(
                        "create temporary table scratch%d (n int)",
                        "drop table scratch%d", "select count(to_regclass('pg_temp.scratch%d'))");
        };
    }

    private static State mariaDbState(Step step) {
        String setting = "select count(@tenant%d)";
        // Named locks belong to the server, which both deployments share.
        String lock = "concat(database(), '.%d')";
        return switch (step.kind()) {
            case LOCK ->
                new State(
                        "select get_lock(" + lock + ", 10)",
                        "select release_lock(" + lock + ")",
                        "select is_used_lock(" + lock + ") <=> connection_id()");
            case SETTING -> new State("set @tenant%d = 'a'", "set @tenant%d = null", setting);
            case SETTING_BY_QUERY -> new State("select @tenant%d := 'a'", "select @tenant%d := null", setting);
            default ->
                new State(
                        "create temporary table scratch%d (n int)",
                        "drop temporary table scratch%d", "select count(*) + 1 from scratch%d");
        };
    }
}
