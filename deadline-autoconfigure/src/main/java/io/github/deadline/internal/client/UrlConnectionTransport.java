package io.github.deadline.internal.client;

import io.github.deadline.internal.instrument.PrivateField;
import io.github.deadline.internal.outbound.Attempt;
import io.github.deadline.internal.time.Nanos;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.client.ClientHttpRequest;

/**
 * {@link HttpURLConnection}. Another thread can disconnect it while it sends and waits for headers, but not while it
 * connects or reads the body. Those waits end through its timeouts, which are fixed before it connects.
 */
final class UrlConnectionTransport implements Transport {

    private static final PrivateField CONNECTION = new PrivateField("connection");

    private final HttpURLConnection connection;
    private final int ownReadTimeout;
    private @Nullable Attempt attempt;

    UrlConnectionTransport(HttpURLConnection connection) {
        this.connection = connection;
        this.ownReadTimeout = connection.getReadTimeout();
    }

    static @Nullable Transport of(ClientHttpRequest springRequest) {
        HttpURLConnection connection = CONNECTION.read(springRequest, HttpURLConnection.class);
        return connection == null ? null : new UrlConnectionTransport(connection);
    }

    @Override
    public void prepare(Attempt attempt, HttpHeaders headers) {
        Transport.super.prepare(attempt, headers);
        if (attempt.isBounded()) {
            this.attempt = attempt;
            // Rounded up: a timeout must not fire early, and 0 would mean none.
            long millis = Math.max(0, attempt.step().remainingNanos()) / Nanos.MILLISECOND + 1;
            connection.setConnectTimeout(tighter(connection.getConnectTimeout(), millis));
            connection.setReadTimeout(tighter(ownReadTimeout, millis));
        }
    }

    private static int tighter(int own, long millis) {
        return (int) Math.min(own > 0 ? own : Integer.MAX_VALUE, millis);
    }

    @Override
    public void abortRequest() {
        Aborts.run(connection::disconnect);
    }

    /** Nothing reaches a read under way. It ends with its next bytes or its timeout, and the reader then discards. */
    @Override
    public void abortRead(InputStream body) {}

    @Override
    public boolean drainsOutOfReach() {
        return true;
    }

    /** The limit may have been lifted or lengthened since the read timeout was set, as it is for an event stream. */
    @Override
    public InputStream download(InputStream body) {
        Attempt clampedFor = attempt;
        if (clampedFor == null || connection.getReadTimeout() == ownReadTimeout) {
            return body;
        }
        return new FilterInputStream(body) {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                for (long silence = connection.getReadTimeout(); ; silence += connection.getReadTimeout()) {
                    try {
                        return in.read(buffer, offset, length);
                    } catch (SocketTimeoutException timeout) {
                        if (clampedFor.isDue() || (ownReadTimeout > 0 && silence >= ownReadTimeout)) {
                            throw timeout;
                        }
                    }
                }
            }
        };
    }
}
