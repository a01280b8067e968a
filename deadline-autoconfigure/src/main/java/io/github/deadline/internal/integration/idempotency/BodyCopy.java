package io.github.deadline.internal.integration.idempotency;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Keeps what is written to it, or nothing once that is too much. */
final class BodyCopy extends OutputStream {

    private final int limit;
    private @Nullable ByteArrayOutputStream kept = new ByteArrayOutputStream();

    BodyCopy(int limit) {
        this.limit = limit;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        if (kept != null && length <= limit - kept.size()) {
            kept.write(bytes, offset, length);
        } else {
            kept = null;
        }
    }

    synchronized void clear() {
        kept = new ByteArrayOutputStream();
    }

    synchronized boolean isWhole() {
        return kept != null;
    }

    synchronized byte @Nullable [] bytes() {
        return kept == null ? null : kept.toByteArray();
    }
}
