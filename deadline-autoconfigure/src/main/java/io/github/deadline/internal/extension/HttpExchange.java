package io.github.deadline.internal.extension;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.policy.outbound.Call;
import io.github.deadline.internal.policy.outbound.Replies;
import io.github.deadline.internal.policy.wire.DeadlineHeaders;
import io.github.deadline.spi.Exchange;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An integration's HTTP request. Unlike those of Spring's clients, it is never sent a second time. */
final class HttpExchange extends DependencyWait implements Exchange {

    private final boolean read;
    private volatile boolean background;
    private volatile @Nullable DeadlineExceededException inCallee;

    HttpExchange(Call call, Executor aborts) {
        super(call.attempt(), aborts);
        this.read = call.isSafe();
    }

    @Override
    public void runsInBackground() {
        background = true;
    }

    @Override
    public Optional<Duration> timeout() {
        return background ? Optional.empty() : super.timeout();
    }

    /** A callee would end a read on time even if the request had come to need it, so it is not told of such a limit. */
    @Override
    public void propagate(BiConsumer<String, String> setHeader) {
        boolean withheld = read && attempt.step().isBounded() && timeout().isEmpty();
        super.propagate((name, value) -> {
            if (!withheld || name.equals(DeadlineHeaders.FINISH)) {
                setHeader.accept(name, value);
            }
        });
    }

    @Override
    public void replied(int status, Function<String, @Nullable String> headers) {
        attempt.replied(status, headers::apply);
        inCallee = Replies.expiry(status, headers::apply);
    }

    @Override
    public boolean pause() {
        return attempt.step().pause();
    }

    @Override
    public void resume() {
        attempt.step().resume();
    }

    @Override
    public Optional<DeadlineExceededException> calleesExpiry() {
        Step step = attempt.step();
        return Optional.ofNullable(inCallee)
                .filter(expiry -> step.budget().isEnforced())
                .map(expiry -> expiry.isRefusal() ? step.refused() : step.expired(null));
    }
}
