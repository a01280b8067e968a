package io.github.deadline.internal.integration.executor;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Stands in for a {@link ThreadPoolExecutor}, which applications and meters know by its class, and which the JDK lets
 * nobody proxy. It never starts a thread of its own.
 */
final class CarryingThreadPool extends ThreadPoolExecutor {

    private final ThreadPoolExecutor target;
    private final CarryingTaskDecorator decorator;

    CarryingThreadPool(ThreadPoolExecutor target, CarryingTaskDecorator decorator) {
        super(0, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>());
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
    public boolean remove(Runnable task) {
        for (Runnable queued : target.getQueue()) {
            if (CarryingTaskDecorator.original(queued).equals(task) && target.remove(queued)) {
                CarryingTaskDecorator.dropped(List.of(queued));
                return true;
            }
        }
        return target.remove(task);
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

    @Override
    public boolean isTerminating() {
        return target.isTerminating();
    }

    @Override
    public BlockingQueue<Runnable> getQueue() {
        return target.getQueue();
    }

    @Override
    public void purge() {
        target.purge();
    }

    @Override
    public ThreadFactory getThreadFactory() {
        return target.getThreadFactory();
    }

    @Override
    public void setThreadFactory(ThreadFactory factory) {
        target.setThreadFactory(factory);
    }

    @Override
    public RejectedExecutionHandler getRejectedExecutionHandler() {
        return target.getRejectedExecutionHandler();
    }

    @Override
    public void setRejectedExecutionHandler(RejectedExecutionHandler handler) {
        target.setRejectedExecutionHandler(handler);
    }

    @Override
    public int getCorePoolSize() {
        return target.getCorePoolSize();
    }

    @Override
    public void setCorePoolSize(int size) {
        target.setCorePoolSize(size);
    }

    @Override
    public int getMaximumPoolSize() {
        return target.getMaximumPoolSize();
    }

    @Override
    public void setMaximumPoolSize(int size) {
        target.setMaximumPoolSize(size);
    }

    @Override
    public long getKeepAliveTime(TimeUnit unit) {
        return target.getKeepAliveTime(unit);
    }

    @Override
    public void setKeepAliveTime(long time, TimeUnit unit) {
        target.setKeepAliveTime(time, unit);
    }

    @Override
    public boolean allowsCoreThreadTimeOut() {
        return target.allowsCoreThreadTimeOut();
    }

    @Override
    public void allowCoreThreadTimeOut(boolean allowed) {
        target.allowCoreThreadTimeOut(allowed);
    }

    @Override
    public boolean prestartCoreThread() {
        return target.prestartCoreThread();
    }

    @Override
    public int prestartAllCoreThreads() {
        return target.prestartAllCoreThreads();
    }

    @Override
    public int getPoolSize() {
        return target.getPoolSize();
    }

    @Override
    public int getActiveCount() {
        return target.getActiveCount();
    }

    @Override
    public int getLargestPoolSize() {
        return target.getLargestPoolSize();
    }

    @Override
    public long getTaskCount() {
        return target.getTaskCount();
    }

    @Override
    public long getCompletedTaskCount() {
        return target.getCompletedTaskCount();
    }
}
