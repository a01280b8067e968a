package io.github.deadline.internal.integration.executor;

import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/** Stands in for one of the JDK's executors whose class is hidden, such as the one for virtual threads. */
final class CarryingExecutorService extends AbstractExecutorService {

    private final ExecutorService target;
    private final CarryingTaskDecorator decorator;

    CarryingExecutorService(ExecutorService target, CarryingTaskDecorator decorator) {
        this.target = target;
        this.decorator = decorator;
    }

    @Override
    public void execute(Runnable task) {
        decorator.execute(task, target);
    }

    @Override
    public List<Runnable> shutdownNow() {
        return CarryingTaskDecorator.dropped(target.shutdownNow());
    }

    @Override
    public void shutdown() {
        target.shutdown();
    }

    @Override
    public boolean isShutdown() {
        return target.isShutdown();
    }

    @Override
    public boolean isTerminated() {
        return target.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return target.awaitTermination(timeout, unit);
    }

    @Override
    public String toString() {
        return target.toString();
    }
}
