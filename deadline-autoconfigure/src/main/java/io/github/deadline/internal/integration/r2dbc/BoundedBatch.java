package io.github.deadline.internal.integration.r2dbc;

import io.github.deadline.internal.policy.sql.Sql;
import io.r2dbc.spi.Batch;
import io.r2dbc.spi.Result;
import java.util.ArrayList;
import java.util.List;
import org.reactivestreams.Publisher;

/** A batch whose execution goes through the {@link StatementExecutor}. */
final class BoundedBatch implements Batch {

    private final Batch target;
    private final StatementExecutor executor;
    private final List<Sql> statements = new ArrayList<>();

    private String first = "";

    BoundedBatch(Batch target, StatementExecutor executor) {
        this.target = target;
        this.executor = executor;
    }

    @Override
    public Batch add(String sql) {
        target.add(sql);
        if (statements.isEmpty()) {
            first = sql;
        }
        statements.add(executor.classify(sql));
        return this;
    }

    @Override
    public Publisher<? extends Result> execute() {
        return statements.isEmpty()
                ? target.execute()
                : executor.execute(List.copyOf(statements), Form.batch(first), target.execute());
    }
}
