package io.github.deadline.internal.integration.mongodb;

import com.mongodb.client.AggregateIterable;
import com.mongodb.client.ClientSession;
import com.mongodb.client.FindIterable;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.MongoIterable;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Wait;
import io.github.deadline.spi.Work;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ends a blocking read by killing it on the server, and its wait for a server or a connection by an interrupt. */
final class BlockingDriver implements Driver {

    private static final Set<String> EXECUTING =
            Set.of("iterator", "cursor", "first", "into", "forEach", "toCollection");

    private final Integration mongo;
    private final ReadKiller killer;
    private final @Nullable ClientSession session;

    BlockingDriver(Integration mongo, Object client) {
        this(
                mongo,
                new ReadKiller(
                        command -> ((MongoClient) client).getDatabase("admin").runCommand(command)),
                null);
    }

    private BlockingDriver(Integration mongo, ReadKiller killer, @Nullable ClientSession session) {
        this.mongo = mongo;
        this.killer = killer;
        this.session = session;
    }

    @Override
    public Driver forArgument(@Nullable Object first) {
        return first instanceof ClientSession given ? new BlockingDriver(mongo, killer, given) : this;
    }

    @Override
    public @Nullable Object read(Function<@Nullable String, @Nullable Object> operation) {
        Work work = mongo.current();
        if (!work.hasDeadline()) {
            return operation.apply(null);
        }
        String comment = ReadKiller.newComment();
        return await(work, comment, () -> operation.apply(comment));
    }

    @Override
    public @Nullable Object write(Supplier<@Nullable Object> operation) {
        try (Wait wait = Driver.begin(mongo.current(), Wait.Kind.WRITE)) {
            return operation.get();
        }
    }

    @Override
    public boolean executes(Method method) {
        return EXECUTING.contains(method.getName());
    }

    @Override
    @SuppressWarnings("unchecked") // The application's call has matched the types.
    public @Nullable Object execute(Query query, Object results, Method method, Object[] arguments) {
        MongoIterable<Object> iterable = (MongoIterable<Object>) results;
        return switch (method.getName()) {
            case "iterator", "cursor" -> open(query, iterable);
            case "into" -> {
                open(query, iterable).forEachRemaining(((Collection<Object>) arguments[0])::add);
                yield arguments[0];
            }
            case "forEach" -> {
                open(query, iterable).forEachRemaining((Consumer<Object>) arguments[0]);
                yield null;
            }
            default -> query.run(() -> Proxies.call(results, method, arguments));
        };
    }

    @Override
    public void comment(Object query, String comment) {
        if (query instanceof FindIterable<?> find) {
            find.comment(comment);
        } else if (query instanceof AggregateIterable<?> aggregate) {
            aggregate.comment(comment);
        }
    }

    @SuppressWarnings("unchecked") // Both waits return what their operation does.
    private MongoCursor<Object> open(Query query, MongoIterable<Object> iterable) {
        if (query.writes()) {
            return (MongoCursor<Object>) Objects.requireNonNull(write(iterable::cursor));
        }
        return (MongoCursor<Object>) Objects.requireNonNull(read(comment -> {
            query.comment(comment);
            MongoCursor<Object> cursor = iterable.cursor();
            return comment == null ? cursor : new BoundedCursor<>(cursor, () -> fetch(cursor, comment));
        }));
    }

    /** Each later batch is a wait of its own, under the budget that its thread has by then. */
    private boolean fetch(MongoCursor<?> cursor, String comment) {
        Work work = mongo.current();
        return work.hasDeadline() ? Boolean.TRUE.equals(await(work, comment, cursor::hasNext)) : cursor.hasNext();
    }

    private @Nullable Object await(Work work, String comment, Supplier<@Nullable Object> operation) {
        Thread caller = Thread.currentThread();
        AtomicBoolean aborted = new AtomicBoolean();
        AtomicBoolean answered = new AtomicBoolean();
        try (Wait wait = Driver.begin(work, Wait.Kind.READ)) {
            if (session == null || !session.hasActiveTransaction()) {
                wait.onExpiry(() -> {
                    aborted.set(true);
                    // A batch that has come after all leaves a cursor, whose next one the request may need.
                    killer.kill(comment, () -> !answered.get());
                    caller.interrupt();
                });
            }
            try {
                Object result = operation.get();

                answered.set(true);
                wait.succeeded();
                return result;
            } catch (RuntimeException failure) {
                throw Driver.expiryBehind(wait, failure).orElse(failure);
            }
        } finally {

            if (aborted.get()) {
                Thread.interrupted();
            }
        }
    }
}
