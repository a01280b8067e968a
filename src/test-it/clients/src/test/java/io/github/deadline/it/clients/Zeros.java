package io.github.deadline.it.clients;

import java.io.InputStream;
import org.springframework.core.io.AbstractResource;

/** An upload that is nowhere in memory. */
final class Zeros extends AbstractResource {

    private final long length;

    Zeros(long length) {
        this.length = length;
    }

    @Override
    public long contentLength() {
        return length;
    }

    @Override
    public String getDescription() {
        return length + " zeros";
    }

    @Override
    public InputStream getInputStream() {
        return new InputStream() {
            private long left = length;

            @Override
            public int read() {
                return read(new byte[1], 0, 1) < 0 ? -1 : 0;
            }

            @Override
            public int read(byte[] buffer, int offset, int most) {
                int count = (int) Math.min(most, left);
                left -= count;
                return count == 0 && most > 0 ? -1 : count;
            }
        };
    }
}
