package io.github.deadline.internal.support.http;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.client.ClientHttpResponse;

/** Tells a client that is covered itself, as OkHttp is, when it is only the transport of a call that has begun. */
public final class OuterCall {

    private static final ThreadLocal<@Nullable Boolean> SENDING = new ThreadLocal<>();

    private OuterCall() {}

    interface Sending {

        ClientHttpResponse run() throws IOException;
    }

    public static boolean isSending() {
        return SENDING.get() != null;
    }

    static ClientHttpResponse send(Sending sending) throws IOException {
        Boolean outer = SENDING.get();
        SENDING.set(true);
        try {
            return sending.run();
        } finally {
            SENDING.set(outer);
        }
    }
}
