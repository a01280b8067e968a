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
    private final StatementExecutor session;

    private boolean repeated;

    BoundedStatement(Statement target, String text, StatementExecutor session) {
        this.target = target;
        this.text = text;
        this.sql = session.classify(text);
        this.session = session;
    }

    @Override
    public Flux<Result> execute() {
        return session.execute(text, List.of(sql), repeated, target.execute());
    }

    @Override
    public Statement add() {
        target.add();
        repeated = true;
        return this;
    }

    @Override
    public Statement bind(int index, Object value) {
        target.bind(index, value);
        return this;
    }

    @Override
    public Statement bind(String name, Object value) {
        target.bind(name, value);
        return this;
    }

    @Override
    public Statement bindNull(int index, Class<?> type) {
        target.bindNull(index, type);
        return this;
    }

    @Override
    public Statement bindNull(String name, Class<?> type) {
        target.bindNull(name, type);
        return this;
    }

    @Override
    public Statement returnGeneratedValues(String... columns) {
        target.returnGeneratedValues(columns);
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
