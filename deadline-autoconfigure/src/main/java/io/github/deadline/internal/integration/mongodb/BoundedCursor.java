package io.github.deadline.internal.integration.mongodb;

import com.mongodb.ServerAddress;
import com.mongodb.ServerCursor;
import com.mongodb.client.MongoCursor;
import java.util.NoSuchElementException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A cursor whose later batches are fetched under the budget.
 *
 * @param fetch does what the cursor's {@code hasNext} does
 */
record BoundedCursor<T>(MongoCursor<T> cursor, BooleanSupplier fetch) implements MongoCursor<T> {

    @Override
    public boolean hasNext() {
        return isLocal() ? cursor.hasNext() : fetch.getAsBoolean();
    }

    @Override
    public T next() {
        if (!isLocal() && !fetch.getAsBoolean()) {
            throw new NoSuchElementException();
        }
        return cursor.next();
    }

    private boolean isLocal() {
        return cursor.available() > 0 || cursor.getServerCursor() == null;
    }

    @Override
    public int available() {
        return cursor.available();
    }

    @Override
    public @Nullable T tryNext() {
        return cursor.tryNext();
    }

    @Override
    public @Nullable ServerCursor getServerCursor() {
        return cursor.getServerCursor();
    }

    @Override
    public ServerAddress getServerAddress() {
        return cursor.getServerAddress();
    }

    @Override
    public void close() {
        cursor.close();
    }
}
