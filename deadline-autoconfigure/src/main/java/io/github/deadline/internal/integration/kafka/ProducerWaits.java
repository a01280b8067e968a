package io.github.deadline.internal.integration.kafka;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.github.deadline.internal.support.instrument.JoinedWrites;
import io.github.deadline.internal.support.instrument.LightProxies;
import io.github.deadline.internal.support.instrument.LightProxies.Call;
import io.github.deadline.internal.support.instrument.RequestHeaders;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Wait;
import io.github.deadline.spi.Wait.Kind;
import io.github.deadline.spi.Work;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.support.KafkaHeaders;

/**
 * Counts one producer's records as writes. A record is delivered whatever becomes of its sender, so it counts when it
 * is handed over, or when its transaction commits.
 */
final class ProducerWaits implements LightProxies.Interceptor, JoinedWrites.Source {

    private final Integration kafka;

    /** A transactional producer serves one thread at a time. */
    private volatile boolean inTransaction;

    private volatile boolean hasUncommittedWork;

    ProducerWaits(Integration kafka) {
        this.kafka = kafka;
    }

    @Override
    public boolean hasUncommittedWork() {
        return hasUncommittedWork;
    }

    @Override
    public @Nullable Object intercept(Call call) throws Throwable {
        return switch (call.name()) {
            case "send" -> send(call);
            case "beginTransaction" -> {
                inTransaction = true;
                hasUncommittedWork = false;
                yield call.proceed();
            }
            case "sendOffsetsToTransaction" -> {
                hasUncommittedWork = true;
                yield await(call, Kind.UPKEEP);
            }
            case "commitTransaction" -> await(call, hasUncommittedWork ? Kind.COMMIT : Kind.UPKEEP);
            case "abortTransaction" -> {
                hasUncommittedWork = false;
                yield await(call, Kind.UPKEEP);
            }
            case "initTransactions", "partitionsFor" -> await(call, Kind.UPKEEP);
            default -> call.proceed();
        };
    }

    // The record goes to the producer that it was meant for, and the future goes back as an object.
    @SuppressWarnings({"unchecked", "FutureReturnValueIgnored"})
    private @Nullable Object send(Call call) throws Throwable {
        Work work = kafka.current();
        if (inTransaction) {
            // The commit is never refused, so this is the last chance.
            work.checkWrite();
            hasUncommittedWork = true;
            if (work.hasDeadline()) {
                JoinedWrites.countAtCommit(work, this);
            }
            return await(call, Kind.UPKEEP);
        }
        ProducerRecord<Object, Object> sent =
                withBudget(work, (ProducerRecord<Object, Object>) requireNonNull(call.arguments()[0]));
        Wait wait = work.begin(Kind.WRITE);
        Callback own = call.arguments().length > 1 ? (Callback) call.arguments()[1] : null;
        try {
            return ((Producer<Object, Object>) call.target()).send(sent, (stored, failure) -> {
                wait.close();
                if (own != null) {
                    own.onCompletion(stored, failure);
                }
            });
        } catch (RuntimeException | Error notSent) {
            wait.close();
            throw notSent;
        }
    }

    /** A request gets a copy, since the headers of a record that has been sent before are read-only. */
    private static <K, V> ProducerRecord<K, V> withBudget(Work work, ProducerRecord<K, V> own) {
        if (!work.hasDeadline() || own.headers().lastHeader(KafkaHeaders.REPLY_TOPIC) == null) {
            return own;
        }
        Headers headers = new RecordHeaders(own.headers().toArray());
        RequestHeaders.write(work, headers::remove, (name, value) -> headers.add(name, value.getBytes(US_ASCII)));
        return new ProducerRecord<>(own.topic(), own.partition(), own.timestamp(), own.key(), own.value(), headers);
    }

    private @Nullable Object await(Call call, Kind kind) throws Throwable {
        try (Wait wait = kafka.current().begin(kind)) {
            return call.proceed();
        }
    }
}
