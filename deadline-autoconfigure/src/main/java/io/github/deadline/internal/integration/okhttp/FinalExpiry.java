package io.github.deadline.internal.integration.okhttp;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Deadlines;
import java.io.IOException;
import java.net.SocketTimeoutException;
import okhttp3.Interceptor;
import okhttp3.Response;

/** OpenAI's SDK repeats a call after any I/O error, with seconds of back-off, so an expiry leaves as none. */
final class FinalExpiry implements Interceptor {

    private static final long SHORTEST_BACK_OFF_MILLIS = 500;

    @Override
    public Response intercept(Chain chain) throws IOException {
        try {
            return chain.proceed(chain.request());
        } catch (SocketTimeoutException timeout) {
            if (timeout.getCause() instanceof DeadlineExceededException expiry && isOutOfTime()) {
                throw expiry;
            }
            throw timeout;
        }
    }

    /** A dependency's own timeout leaves time for another attempt, unless the SDK's back-off would use that up. */
    private static boolean isOutOfTime() {
        return Deadlines.current()
                .filter(deadline -> deadline.remaining().toMillis() < SHORTEST_BACK_OFF_MILLIS)
                .isPresent();
    }
}
