package io.github.deadline.internal.integration.jdbc;

import io.github.deadline.internal.support.instrument.BeanProxies;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.core.NativeDetector;

/** A PostgreSQL {@code Blob} or {@code Clob}. Each read of it, or of one of its streams, is a step. */
final class BoundedLargeObject extends Forwarding<Object> {

    /** The driver buffers, so a stream that is read one unit at a time needs a step only this often. */
    private static final int UNITS_PER_STEP = 4096;

    private final Statement query;

    BoundedLargeObject(Object target, Statement query, StatementExecutor executor) {
        super(target, executor);
        this.query = query;
    }

    /** Applications cast to the driver's class. A native image cannot make a subclass, and gets only {@code type}. */
    Object ofDriversClass(Class<?> type) {
        if (NativeDetector.inNativeImage()) {
            return proxy(type);
        }
        MethodInterceptor bounded =
                call -> invoke(((ProxyMethodInvocation) call).getProxy(), call.getMethod(), call.getArguments());
        return BeanProxies.of(target, bounded);
    }

    @Override
    @Nullable
    Object handle(Object proxy, Method method, Object[] args) throws SQLException {
        SqlCall call = () -> forward(method, args);
        return switch (method.getName()) {
            case "length", "getBytes", "getSubString" -> executor.follow(query, call);
            case "getBinaryStream", "getAsciiStream" ->
                new Bytes((InputStream) Objects.requireNonNull(executor.follow(query, call)));
            case "getCharacterStream" -> new Characters((Reader) Objects.requireNonNull(executor.follow(query, call)));
            case "free" -> executor.link().tidy(call);
            case "toString", "position" -> call.run();
            default -> {
                // All that is left changes the object, with no statement that would show it.
                executor.bypassed();
                yield call.run();
            }
        };
    }

    private int step(Read read) throws IOException {
        try {
            return (int) Objects.requireNonNull(executor.follow(query, () -> {
                try {
                    return read.run();
                } catch (IOException e) {
                    throw new StreamFailure(e);
                }
            }));
        } catch (StreamFailure e) {
            throw e.original;
        } catch (SQLException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Closing asks the server, and its failure after a cut would hide the expiry. */
    private void tidy(Closeable stream) throws IOException {
        try {
            stream.close();
        } catch (IOException e) {
            if (!executor.isSpoilt()) {
                throw e;
            }
        }
    }

    private interface Read {
        int run() throws IOException;
    }

    /** Carries a stream's failure through a step, which tells from it whether the call was cancelled. */
    private static final class StreamFailure extends SQLException {

        private static final long serialVersionUID = 1;

        private final IOException original;

        StreamFailure(IOException original) {
            super(original);
            this.original = original;
        }
    }

    private final class Bytes extends FilterInputStream {

        private int units;

        Bytes(InputStream source) {
            super(source);
        }

        @Override
        public int read() throws IOException {
            return units++ % UNITS_PER_STEP == 0 ? step(in::read) : in.read();
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            return step(() -> in.read(buffer, offset, length));
        }

        @Override
        public void close() throws IOException {
            tidy(in);
        }
    }

    private final class Characters extends FilterReader {

        private int units;

        Characters(Reader source) {
            super(source);
        }

        @Override
        public int read() throws IOException {
            return units++ % UNITS_PER_STEP == 0 ? step(in::read) : in.read();
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            return step(() -> in.read(buffer, offset, length));
        }

        @Override
        public void close() throws IOException {
            tidy(in);
        }
    }
}
