package io.github.deadline.internal.integration.okhttp;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.support.http.OuterCall;
import io.github.deadline.spi.Exchange;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Work;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.Set;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;

/** Runs a call under the budget of the thread that executes it, up to the last byte of the reply. */
record BudgetInterceptor(Integration okhttp) implements Interceptor {

    private static final int SWITCHING_PROTOCOLS = 101;

    @Override
    public Response intercept(Chain chain) throws IOException {
        Request request = chain.request();
        if (OuterCall.isSending()) {

            return chain.proceed(request);
        }
        Exchange exchange = begin(request);
        Response response;
        try {
            Request.Builder budgeted = request.newBuilder();
            exchange.propagate(budgeted::header);
            exchange.onExpiry(chain.call()::cancel);
            response = chain.proceed(budgeted.build());
        } catch (IOException failure) {
            throw failed(exchange, failure);
        } catch (RuntimeException failure) {
            exchange.close();
            throw failure;
        }
        exchange.replied(response.code(), response::header);
        ResponseBody body = response.body();
        if (body == null || body.contentLength() == 0 || response.code() == SWITCHING_PROTOCOLS) {
            exchange.close();
            return response;
        }
        return response.newBuilder().body(new BoundedBody(body, exchange)).build();
    }

    private Exchange begin(Request request) throws IOException {
        Work work = okhttp.current();
        // With no deadline, a write is noticed as one that the application's retry may repeat, as it always could.
        String method =
                !work.hasDeadline() && Set.of("POST", "PATCH").contains(request.method()) ? "PUT" : request.method();
        try {
            return work.send(method, request.url().uri(), request::header);
        } catch (DeadlineExceededException spent) {
            throw timeout(spent);
        }
    }

    static IOException failed(Exchange exchange, IOException failure) {
        try (exchange) {
            return exchange.failed(failure).map(BudgetInterceptor::timeout).orElse(failure);
        }
    }

    private static IOException timeout(DeadlineExceededException expiry) {
        IOException timeout = new SocketTimeoutException(expiry.getMessage());
        timeout.initCause(expiry);
        return timeout;
    }
}
