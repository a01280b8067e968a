package io.github.deadline.internal.integration.webclient;

import java.util.concurrent.CancellationException;
import org.eclipse.jetty.client.Request;
import org.springframework.http.client.reactive.ClientHttpConnector;

/** Aborts Jetty's own request. Its reactive client heeds a cancel only until the reply's headers. */
final class JettyAborts {

    private JettyAborts() {}

    static AbortingConnector.Twins twinsOf(ClientHttpConnector own) {
        return abort -> (method, uri, writer) -> own.connect(method, uri, sending -> {
            Request request = sending.getNativeRequest();
            abort.replace(() -> {
                var unused = request.abort(new CancellationException("The exchange was cancelled"));
            });
            return writer.apply(sending);
        });
    }
}
