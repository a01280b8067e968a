package io.github.deadline.internal.support.http;

import io.github.deadline.internal.policy.outbound.Attempt;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.client.ClientHttpResponse;

/** A response whose body ends with its attempt, and then in an error: some transports would report a clean end. */
final class BoundedResponse implements ClientHttpResponse {

    private static final Log logger = LogFactory.getLog(BoundedResponse.class);

    private final ClientHttpResponse response;
    private final Attempt attempt;
    private final Transport transport;
    private final InputStream source;
    private final InputStream body = new Body();
    private boolean complete;

    BoundedResponse(ClientHttpResponse response, Attempt attempt, Transport transport) throws IOException {
        this.response = response;
        this.attempt = attempt;
        this.transport = transport;
        InputStream opened = transport.download(response.getBody());
        this.source = opened;
        attempt.step().onExpiry(() -> transport.abortRead(opened));
        attempt.step().pause();
    }

    @Override
    public HttpStatusCode getStatusCode() throws IOException {
        return response.getStatusCode();
    }

    @Override
    public String getStatusText() throws IOException {
        return response.getStatusText();
    }

    @Override
    public HttpHeaders getHeaders() {
        return response.getHeaders();
    }

    /** Some transports can give a body again once it has been read. */
    @Override
    public InputStream getBody() throws IOException {
        return complete && !attempt.step().isCut() ? response.getBody() : body;
    }

    /** Most transports read the rest of the body here, to keep the connection, so the limit holds until afterwards. */
    @Override
    public void close() {
        if (!complete && transport.drainsOutOfReach()) {
            try {
                body.transferTo(OutputStream.nullOutputStream());
            } catch (IOException failure) {
                logger.debug("Could not read the rest of a response", failure);
            }
        }
        closeWith(response::close);
    }

    private <E extends Exception> void closeWith(Closing<E> closing) throws E {
        attempt.step().resume();
        try {
            if (!attempt.step().isCut()) {
                closing.close();
            }
        } catch (Exception failure) {
            if (!attempt.step().isCut()) {
                throw failure;
            }
        } finally {
            complete = true;
            attempt.finished();
            if (attempt.step().isCut()) {
                transport.discard(source);
            }
        }
    }

    private IOException cut() {
        IOException timeout = attempt.cutAsTimeout();
        transport.discard(source);
        return timeout;
    }

    private interface Closing<E extends Exception> {
        void close() throws E;
    }

    private final class Body extends InputStream {

        private final byte[] one = new byte[1];

        @Override
        public int read() throws IOException {
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            attempt.step().resume();
            if (attempt.step().isCut()) {
                throw cut();
            }
            int count;
            try {
                count = source.read(buffer, offset, length);
            } catch (IOException | RuntimeException failure) {
                if (!complete && attempt.failed(failure) != null) {
                    throw cut();
                }
                throw failure;
            }
            if (count < 0 && !complete) {
                complete = true;
                attempt.finished();
            }
            if (!attempt.step().pause()) {
                throw cut();
            }
            return count;
        }

        @Override
        public int available() throws IOException {
            return attempt.step().isCut() ? 0 : source.available();
        }

        @Override
        public void close() throws IOException {
            closeWith(source::close);
        }
    }
}
