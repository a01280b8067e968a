package io.github.deadline.internal.integration.idempotency;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** A request whose body was read for its fingerprint, and which the handler can still read. */
final class ReadRequest extends RecordedRequest {

    private final Body stream;
    private @Nullable BufferedReader reader;

    ReadRequest(HttpServletRequest request, SpooledBody body, ServletResponse response) {
        super(request, response);
        this.stream = new Body(body);
    }

    @Override
    public ServletInputStream getInputStream() {
        return stream;
    }

    @Override
    public BufferedReader getReader() {
        if (reader == null) {
            reader = new BufferedReader(new InputStreamReader(stream, charsetOf(this)));
        }
        return reader;
    }

    static Charset charsetOf(HttpServletRequest request) {
        String encoding = request.getCharacterEncoding();
        return encoding == null ? ISO_8859_1 : Charset.forName(encoding);
    }

    private static final class Body extends ServletInputStream {

        private final InputStream bytes;
        private int remaining;

        Body(SpooledBody body) {
            this.bytes = body.open();
            this.remaining = body.size();
        }

        @Override
        public int read() throws IOException {
            int value = bytes.read();
            remaining -= value < 0 ? 0 : 1;
            return value;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int count = bytes.read(target, offset, length);
            remaining -= Math.max(0, count);
            return count;
        }

        @Override
        public int available() {
            return remaining;
        }

        @Override
        public boolean isFinished() {
            return remaining == 0;
        }

        @Override
        public boolean isReady() {
            return true;
        }

        @Override
        public void setReadListener(ReadListener listener) {
            try {
                listener.onDataAvailable();
                listener.onAllDataRead();
            } catch (IOException failure) {
                listener.onError(failure);
            }
        }
    }
}
