package io.github.deadline.internal.integration.mongodb;

import com.mongodb.CursorType;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A query that the application is still building. Nothing is sent until its results are asked for. */
final class Query {

    private final Object query;
    private final boolean writes;
    private final Driver driver;
    private boolean commented;
    private boolean tailable;

    Query(Object query, boolean writes, Driver driver) {
        this.query = query;
        this.writes = writes;
        this.driver = driver;
    }

    @SuppressWarnings("ReferenceEquality")
    Object standIn(Object results, Class<?> type) {
        Proxies.Handler handler = (proxy, method, arguments) -> {
            String name = method.getName();
            commented |= name.equals("comment") && arguments[0] != null;
            tailable |= name.equals("cursorType") && arguments[0] != CursorType.NonTailable;
            if (!tailable && driver.executes(method)) {
                return driver.execute(this, results, method, arguments);
            }
            Object result = Proxies.call(results, method, arguments);
            if (result == results) {
                return proxy;
            }
            return result != null && name.equals("map") ? standIn(result, method.getReturnType()) : result;
        };
        return Proxies.of(results, handler, type);
    }

    boolean writes() {
        return writes;
    }

    /** Has the query carry {@code comment}, unless the application has given it one. */
    void comment(@Nullable String comment) {
        if (comment != null && !commented) {
            driver.comment(query, comment);
        }
    }

    /** Runs an operation that sends the query once. */
    @Nullable
    Object run(Supplier<@Nullable Object> operation) {
        return writes
                ? driver.write(operation)
                : driver.read(comment -> {
                    comment(comment);
                    return operation.get();
                });
    }
}
