package io.github.deadline.internal.integration.okhttp;

import io.github.deadline.spi.Exchange;
import java.io.IOException;
import okhttp3.MediaType;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.BufferedSource;
import okio.ForwardingSource;
import okio.Okio;
import org.jspecify.annotations.Nullable;

/** A reply's body, whose end is the end of its wait. */
final class BoundedBody extends ResponseBody {

    private final ResponseBody body;
    private final BufferedSource source;

    BoundedBody(ResponseBody body, Exchange exchange) {
        this.body = body;
        exchange.pause();
        this.source = Okio.buffer(new ForwardingSource(body.source()) {
            @Override
            public long read(Buffer sink, long most) throws IOException {
                exchange.resume();
                try {
                    long read = super.read(sink, most);
                    if (read < 0) {
                        exchange.close();
                    } else if (!exchange.pause()) {
                        throw new IOException("Canceled");
                    }
                    return read;
                } catch (IOException failure) {
                    throw BudgetInterceptor.failed(exchange, failure);
                }
            }

            @Override
            public void close() throws IOException {
                exchange.resume();
                exchange.close();
                super.close();
            }
        });
    }

    @Override
    public @Nullable MediaType contentType() {
        return body.contentType();
    }

    @Override
    public long contentLength() {
        return body.contentLength();
    }

    @Override
    public BufferedSource source() {
        return source;
    }
}
