package io.github.deadline.internal.integration.extension;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.spi.Wait;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiConsumer;

/** A wait that is only timed. */
record UpkeepWait(Step step) implements Wait {

    @Override
    public void onExpiry(Runnable abort) {}

    @Override
    public Optional<Duration> timeout() {
        return Optional.empty();
    }

    @Override
    public void propagate(BiConsumer<String, String> setHeader) {}

    @Override
    public void succeeded() {
        close();
    }

    @Override
    public void rejected() {
        close();
    }

    @Override
    public Optional<DeadlineExceededException> failed(Throwable failure) {
        close();
        return Optional.empty();
    }

    @Override
    public void close() {
        step.end();
    }
}
