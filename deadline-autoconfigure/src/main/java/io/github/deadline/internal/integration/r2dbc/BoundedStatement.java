package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.internal.policy.sql.Sql;
import io.r2dbc.spi.Result;
import io.r2dbc.spi.Statement;
import java.util.List;
import reactor.core.publisher.Flux;

/** A statement whose executions go through the {@link StatementExecutor}. */
final class BoundedStatement implements Statement {

    private final Statement target;
    private final String text;
    private final Sql sql;
    private final StatementExecutor executor;

    private boolean bound;
    private int added;
    private boolean givesKeys;

    BoundedStatement(Statement target, String text, StatementExecutor executor) {
        this.target = target;
        this.text = text;
        this.sql = executor.classify(text);
        this.executor = executor;
    }

    @Override
    public Flux<Result> execute() {
        Form form = new Form(text, false, bound || added > 0 ? added + 1 : 0, givesKeys);
        return executor.execute(List.of(sql), form, target.execute());
    }

    @Override
    public Statement add() {
        target.add();
        added++;
        return this;
    }

    @Override
    public Statement bind(int index, Object value) {
        target.bind(index, value);
        bound = true;
        return this;
    }

    @Override
    public Statement bind(String name, Object value) {
        target.bind(name, value);
        bound = true;
        return this;
    }

    @Override
    public Statement bindNull(int index, Class<?> type) {
        target.bindNull(index, type);
        bound = true;
        return this;
    }

    @Override
    public Statement bindNull(String name, Class<?> type) {
        target.bindNull(name, type);
        bound = true;
        return this;
    }

    @Override
    public Statement returnGeneratedValues(String... columns) {
        target.returnGeneratedValues(columns);
        givesKeys = true;
        return this;
    }

    @Override
    public Statement fetchSize(int rows) {
        target.fetchSize(rows);
        return this;
    }

    @Override
    public String toString() {
        return target.toString();
    }
}
