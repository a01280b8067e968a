package io.github.deadline.differential;

import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestClient;

/** Carries out a handler's steps as ordinary application code would, and notes what it sees in the journal. */
final class Interpreter {

    /** When the handler began, and where its SQL goes at this point. */
    private record Context(long began, JdbcTemplate jdbc) {}

    private final JdbcTemplate pooled;
    private final TransactionTemplate transaction;
    private final TransactionTemplate newTransaction;
    private final RestClient http;
    private final ThreadPoolTaskExecutor executor;
    private final Shop.Background background;
    private final Shop.Rates rates;
    private final ObjectProvider<Clients> clients;
    private final Vendors vendors;
    private final Sql sql;
    private final Journal journal;
    private final String callee;

    Interpreter(
            JdbcTemplate pooled,
            PlatformTransactionManager transactions,
            RestClient.Builder http,
            ThreadPoolTaskExecutor executor,
            Shop.Background background,
            Shop.Rates rates,
            ObjectProvider<Clients> clients,
            Vendors vendors,
            Sql sql,
            Journal journal,
            Environment environment) {
        this.pooled = pooled;
        this.transaction = new TransactionTemplate(transactions);
        this.newTransaction = new TransactionTemplate(transactions);
        this.newTransaction.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        this.http = http.build();
        this.executor = executor;
        this.background = background;
        this.rates = rates;
        this.clients = clients;
        this.vendors = vendors;
        this.sql = sql;
        this.journal = journal;
        this.callee = environment.getProperty("shop.callee");
    }

    void handle(List<Step> steps) {
        run(steps, new Context(System.nanoTime(), pooled));
    }

    private void run(List<Step> steps, Context context) {
        for (Step step : steps) {
            long began = System.nanoTime();
            try {
                run(step, context);
            } catch (RuntimeException e) {
                journal.failures.put(step.id(), new Journal.Failure(e, since(began), since(context.began())));
                throw e;
            }
        }
    }

    private void run(Step step, Context context) {
        JdbcTemplate jdbc = context.jdbc();
        switch (step.kind()) {
            case READ -> jdbc.queryForList(sql.read(step.millis()));
            case CACHED_READ -> rates.rate(step.id(), step.millis());
            case INSERT -> jdbc.update(sql.insert(step.millis()), step.id());
            case WRITING_FUNCTION -> jdbc.queryForList("select note(?)", step.id());
            case PAYMENT, DECLINED_PAYMENT ->
                http.post().uri(vendors.paymentUrl(step)).retrieve().toBodilessEntity();
            case SOCKET_WRITE -> vendors.publish(step);
            case CALL -> call(step);
            case CLIENT ->
                clients.getObject().run(step.operation(), step.id(), step.millis(), () -> run(step.body(), context));
            case TRANSACTION -> transaction.executeWithoutResult(status -> run(step.body(), context));
            case NEW_TRANSACTION -> newTransaction.executeWithoutResult(status -> run(step.body(), context));
            case AFTER_COMMIT, AFTER_ROLLBACK -> listen(step, context);
            case CONNECTION -> jdbc.execute((ConnectionCallback<?>) connection -> runOn(connection, step, context));
            case LOCK, SETTING, SETTING_BY_QUERY, TEMPORARY_TABLE -> hold(step, context);
            case EXECUTOR_JOINED, EXECUTOR_SUBMITTED, RUN_ASYNC_JOINED -> forkAndJoin(step, context);
            case EXECUTOR_UNJOINED, VOID_ASYNC, RUN_ASYNC_UNJOINED -> fork(step, context);
            case SWALLOW, CATCH_AND_RETHROW, FINALLY -> attempt(step, context);
        }
    }

    private void call(Step step) {
        List<String> effects = http.post()
                .uri(callee + Shop.Routes.path(step.id(), step.body()))
                .retrieve()
                .toEntity(String.class)
                .getHeaders()
                .getOrEmpty("Deadline-Effects");
        journal.calleeEffects.put(step.id(), String.join(",", effects));
    }

    private void listen(Step step, Context context) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                if (step.kind() == Step.Kind.AFTER_COMMIT) {
                    run(step.body(), context);
                }
            }

            @Override
            public void afterCompletion(int status) {
                if (step.kind() == Step.Kind.AFTER_ROLLBACK && status != STATUS_COMMITTED) {
                    journal.cleanUps.add(step.id());
                    run(step.body(), context);
                }
            }
        });
    }

    private Void runOn(Connection connection, Step step, Context context) {
        JdbcTemplate pinned = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
        run(step.body(), new Context(context.began(), pinned));
        return null;
    }

    private void hold(Step step, Context context) {
        Sql.State state = sql.state(step);
        context.jdbc().execute(state.take());
        try {
            run(step.body(), context);
        } finally {
            context.jdbc().execute(state.release());
        }
    }

    private void forkAndJoin(Step step, Context context) {
        Runnable task = task(step, context);
        Future<?> result = switch (step.kind()) {
            case EXECUTOR_JOINED -> CompletableFuture.runAsync(task, executor);
            case EXECUTOR_SUBMITTED -> executor.submit(task);
            default -> CompletableFuture.runAsync(task);
        };
        run(step.then(), context);
        if (result instanceof CompletableFuture<?> completable) {
            completable.join();
            return;
        }
        try {
            result.get();
        } catch (ExecutionException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private void fork(Step step, Context context) {
        Runnable task = task(step, context);
        switch (step.kind()) {
            case EXECUTOR_UNJOINED -> executor.execute(() -> quietly(task));
            case VOID_ASYNC -> background.run(task);
            default -> CompletableFuture.runAsync(task);
        }
        run(step.then(), context);
    }

    private Runnable task(Step step, Context context) {
        journal.running.incrementAndGet();
        return () -> {
            try {
                run(step.body(), context);
            } finally {
                journal.running.decrementAndGet();
            }
        };
    }

    private static void quietly(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException e) {
            // The journal has the failure, and the pool's thread would only print it.
        }
    }

    private void attempt(Step step, Context context) {
        try {
            run(step.body(), context);
        } catch (RuntimeException e) {
            if (!(e instanceof HttpServerErrorException.BadGateway)) {
                journal.cleanUps.add(step.id());
            }
            if (step.kind() != Step.Kind.FINALLY) {
                run(step.then(), context);
            }
            if (step.kind() != Step.Kind.SWALLOW) {
                throw e;
            }
        } finally {
            if (step.kind() == Step.Kind.FINALLY) {
                run(step.then(), context);
            }
        }
    }

    private static long since(long nanos) {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos);
    }
}
