package io.github.deadline.internal.support.http;

import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.policy.outbound.Attempt;
import io.github.deadline.internal.support.instrument.Aborts;
import io.github.deadline.internal.support.instrument.PrivateField;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.client.ClientHttpRequest;

/**
 * {@link HttpURLConnection}. Another thread can disconnect it while it sends and waits for headers, but not while it
 * connects or reads the body. Those waits end through its timeouts, which are fixed before it connects.
 */
public final class UrlConnectionTransport implements Transport {

    private static final long DISCONNECT_INTERVAL = 20 * Nanos.MILLISECOND;

    private static final Aborts ABORTS = new Aborts("url-abort");

    private final HttpURLConnection connection;
    private final int ownReadTimeout;
    private @Nullable Attempt attempt;
    private volatile @Nullable TlsSockets tls;
    private volatile boolean ended;

    public UrlConnectionTransport(HttpURLConnection connection) {
        this.connection = connection;
        this.ownReadTimeout = connection.getReadTimeout();
    }

    static @Nullable Transport of(ClientHttpRequest springRequest) {
        HttpURLConnection connection = PrivateField.URL_CONNECTION.read(springRequest, HttpURLConnection.class);
        return connection == null ? null : new UrlConnectionTransport(connection);
    }

    @Override
    public void prepare(Attempt attempt, HttpHeaders headers) {
        Transport.super.prepare(attempt, headers);
        if (attempt.isBounded()) {
            this.attempt = attempt;
            if (connection instanceof HttpsURLConnection secure) {
                tls = TlsSockets.installOn(secure);
            }
            Step step = attempt.step();
            connection.setConnectTimeout(tighter(connection.getConnectTimeout(), step.remainingNanos()));
            // It also ends the wait for headers, which must go on if the request is answered meanwhile.
            connection.setReadTimeout(tighter(ownReadTimeout, step.firmRemainingNanos()));
        }
    }

    private static int tighter(int own, long nanos) {
        if (nanos == Nanos.UNLIMITED) {
            return own;
        }
        // Rounded up: a timeout must not fire early, and 0 would mean none.
        return (int) Math.min(own > 0 ? own : Integer.MAX_VALUE, Math.max(0, nanos) / Nanos.MILLISECOND + 1);
    }

    /** A disconnect does nothing until there is a socket, as during a DNS look-up, so it is repeated. */
    @Override
    public void abortRequest() {
        ABORTS.execute(() -> {
            if (!ended) {
                disconnect();
                Clock.system().arm(Clock.system().nanoTime() + DISCONNECT_INTERVAL, this::abortRequest);
            }
        });
    }

    private void disconnect() {
        TlsSockets sockets = tls;
        if (sockets == null) {
            connection.disconnect();
        } else {
            sockets.withoutLingering(connection::disconnect);
        }
    }

    @Override
    public void requestEnded() {
        ended = true;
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
