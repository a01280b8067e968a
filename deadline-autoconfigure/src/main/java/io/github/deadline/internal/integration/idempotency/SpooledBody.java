package io.github.deadline.internal.integration.idempotency;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** A request's body that can be read many times. A large one lies in a private temporary file. */
final class SpooledBody implements AutoCloseable {

    static final SpooledBody EMPTY = new SpooledBody(new byte[0]);

    private static final int MOST_IN_MEMORY = 1 << 20;

    private byte[] bytes;
    private int size;
    private @Nullable Path path;

    /** Not a channel, which an interrupt of the handler's thread would close. */
    private @Nullable RandomAccessFile file;

    private SpooledBody(byte[] bytes) {
        this.bytes = bytes;
        this.size = bytes.length;
    }

    /** Reads {@code source} to its end. An {@link IOException} is the source's own. */
    static SpooledBody read(InputStream source, int limit) throws IOException, NotRun {
        SpooledBody body = new SpooledBody(source.readNBytes(Math.min(limit, MOST_IN_MEMORY) + 1));
        boolean whole = false;
        try {
            if (body.size > limit) {
                throw new NotRun(Reason.PAYLOAD_TOO_LARGE);
            }
            if (body.size > MOST_IN_MEMORY) {
                body.spill(source, limit);
            }
            whole = true;
            return body;
        } finally {
            if (!whole) {
                body.close();
            }
        }
    }

    private void spill(InputStream rest, int limit) throws IOException, NotRun {
        append(bytes, size);
        bytes = new byte[0];
        byte[] buffer = new byte[1 << 16];
        for (int count = rest.read(buffer); count >= 0; count = rest.read(buffer)) {
            if (count > limit - size) {
                throw new NotRun(Reason.PAYLOAD_TOO_LARGE);
            }
            append(buffer, count);
            size += count;
        }
    }

    private void append(byte[] buffer, int count) throws NotRun {
        try {
            if (file == null) {
                path = Files.createTempFile("deadline-body-", null);
                file = new RandomAccessFile(path.toFile(), "rw");
                // Where an open file can lose its name, not even a crash leaves it behind.
                path = path.toFile().delete() ? null : path;
            }
            file.write(buffer, 0, count);
        } catch (IOException failure) {
            LogFactory.getLog(SpooledBody.class).warn("Could not hold a keyed body in a temporary file: " + failure);
            throw new NotRun(Reason.STORE_UNAVAILABLE);
        }
    }

    int size() {
        return size;
    }

    /** A new stream from the first byte. */
    InputStream open() {
        return file == null ? new ByteArrayInputStream(bytes) : new BufferedInputStream(new FileReading(file));
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
            if (path != null) {
                Files.deleteIfExists(path);
            }
        } catch (IOException failure) {
            LogFactory.getLog(SpooledBody.class).warn("Could not delete a keyed body's temporary file: " + failure);
        }
    }

    private final class FileReading extends InputStream {

        private final RandomAccessFile source;
        private int position;

        FileReading(RandomAccessFile source) {
            this.source = source;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            synchronized (source) {
                source.seek(position);
                int count = source.read(target, offset, length);
                position += Math.max(0, count);
                return count;
            }
        }

        @Override
        public int available() {
            return size - position;
        }
    }
}
