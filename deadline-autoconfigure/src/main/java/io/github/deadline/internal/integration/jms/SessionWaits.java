package io.github.deadline.internal.integration.jms;

import io.github.deadline.internal.support.instrument.JoinedWrites;
import io.github.deadline.internal.support.instrument.LightProxies;
import io.github.deadline.internal.support.instrument.LightProxies.Call;
import io.github.deadline.internal.support.instrument.RequestHeaders;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Wait;
import io.github.deadline.spi.Wait.Kind;
import io.github.deadline.spi.Work;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/**
 * Counts the messages of one session, and of its producers and consumers, as writes. Receiving takes a message from its
 * queue, so it is a write too, and is never ended. In a transacted session both count at the commit.
 */
final class SessionWaits implements LightProxies.Interceptor, JoinedWrites.Source {

    private static final boolean HAS_SPRING_TRANSACTIONS = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionSynchronizationManager",
            SessionWaits.class.getClassLoader());

    private final Integration jms;
    private final StandIns standIns;
    private final boolean transacted;
    private volatile boolean hasUncommittedWork;

    SessionWaits(Integration jms, StandIns standIns, boolean transacted) {
        this.jms = jms;
        this.standIns = standIns;
        this.transacted = transacted;
    }

    @Override
    public boolean hasUncommittedWork() {
        return hasUncommittedWork;
    }

    @Override
    public @Nullable Object intercept(Call call) throws Throwable {
        return switch (call.name()) {
            case "send", "publish" -> {
                if (transacted) {
                    // The commit is never refused, so this is the last chance.
                    jms.current().checkWrite();
                }
                for (Object argument : call.arguments()) {
                    if (argument instanceof Message message && message.getJMSReplyTo() != null) {
                        addBudget(message);
                    }
                }
                yield write(call, false);
            }
            case "receive", "receiveNoWait", "receiveBody", "receiveBodyNoWait" -> write(call, true);
            case "commit" -> end(call, hasUncommittedWork ? Kind.COMMIT : Kind.UPKEEP);
            case "rollback" -> end(call, Kind.UPKEEP);
            case "close" -> close(call);
            default -> call.name().startsWith("create") ? create(call) : call.proceed();
        };
    }

    /** A property's name must be a Java identifier. */
    private void addBudget(Message request) throws JMSException {
        Work work = jms.current();
        if (!work.hasDeadline()) {
            return;
        }
        Map<String, String> headers = work.requestHeaders();
        try {
            for (String header : RequestHeaders.NAMES) {
                String property = header.replace('-', '_');
                if (headers.containsKey(header) || request.propertyExists(property)) {
                    request.setStringProperty(property, headers.get(header));
                }
            }
        } catch (MessageNotWriteableException passedOn) {
            // A message that was received is read-only, and goes on as it came.
        }
    }

    private @Nullable Object create(Call call) throws Throwable {
        Object made = call.proceed();
        boolean consumer = made instanceof MessageConsumer || made instanceof JMSConsumer;
        if (made == null || !(consumer || made instanceof MessageProducer || made instanceof JMSProducer)) {
            return standIns.follow(call.method(), call.arguments(), made);
        }
        Object standIn = standIns.of(made, this);
        if (standIn != null) {
            return standIn;
        }
        // Its use cannot be seen, so making it counts. Templates make one for each call.
        begin(Kind.COMMIT, consumer).ifPresent(Wait::close);
        return made;
    }

    private @Nullable Object write(Call call, boolean receives) throws Throwable {
        Optional<Wait> wait = begin(Kind.WRITE, receives);
        try {
            return call.proceed();
        } finally {
            wait.ifPresent(Wait::close);
        }
    }

    private Optional<Wait> begin(Kind kind, boolean receives) {
        Work work = jms.current();
        // A listener's container receives all the time, and for no request.
        if (receives && !work.hasDeadline()) {
            return Optional.empty();
        }
        hasUncommittedWork = transacted;
        if (transacted && work.hasDeadline()) {
            JoinedWrites.countAtCommit(work, this);
        }
        return Optional.of(work.begin(transacted ? Kind.UPKEEP : kind));
    }

    /** Under JTA, closing does not roll a session's work back, and the commit is not seen. */
    private @Nullable Object close(Call call) throws Throwable {
        boolean session = call.target() instanceof Session || call.target() instanceof JMSContext;
        return session && hasUncommittedWork
                ? end(call, isSpringRollingBack() ? Kind.UPKEEP : Kind.COMMIT)
                : call.proceed();
    }

    /** Once its transaction is over, Spring commits a session that has joined it, or rolls it back by closing it. */
    private static boolean isSpringRollingBack() {
        return HAS_SPRING_TRANSACTIONS
                && TransactionSynchronizationManager.isActualTransactionActive()
                && !TransactionSynchronizationManager.isSynchronizationActive();
    }

    private @Nullable Object end(Call call, Kind kind) throws Throwable {
        hasUncommittedWork = false;
        try (Wait wait = jms.current().begin(kind)) {
            return call.proceed();
        }
    }
}
