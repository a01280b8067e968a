package io.github.deadline.internal.integration.servlet;

import io.github.deadline.internal.policy.inbound.InboundRequest;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;
import java.io.PrintWriter;

/**
 * A response's stream and writer, which stay open once the request has met an expiry. An export in a try-with-resources
 * block closes them as the expiry passes, and the container would send the rows so far as a whole answer. It closes
 * them itself in the end.
 */
final class UnclosedBodies {

    private UnclosedBodies() {}

    static final class Writer extends PrintWriter {

        private final InboundRequest inbound;

        Writer(PrintWriter own, InboundRequest inbound) {
            super(own);
            this.inbound = inbound;
        }

        boolean wraps(PrintWriter own) {
            return own.equals(out);
        }

        @Override
        public void close() {
            if (!inbound.hasMetExpiry()) {
                super.close();
            }
        }
    }

    static final class Stream extends ServletOutputStream {

        private final ServletOutputStream own;
        private final InboundRequest inbound;

        Stream(ServletOutputStream own, InboundRequest inbound) {
            this.own = own;
            this.inbound = inbound;
        }

        boolean wraps(ServletOutputStream stream) {
            return stream.equals(own);
        }

        @Override
        public void write(int value) throws IOException {
            own.write(value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            own.write(bytes, offset, length);
        }

        /** Containers differ in the encoding that this uses. */
        @Override
        public void print(String text) throws IOException {
            own.print(text);
        }

        @Override
        public void flush() throws IOException {
            own.flush();
        }

        @Override
        public void close() throws IOException {
            if (!inbound.hasMetExpiry()) {
                own.close();
            }
        }

        @Override
        public boolean isReady() {
            return own.isReady();
        }

        @Override
        public void setWriteListener(WriteListener listener) {
            own.setWriteListener(listener);
        }
    }
}
