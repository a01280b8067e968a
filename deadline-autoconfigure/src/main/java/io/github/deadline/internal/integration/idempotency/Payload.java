package io.github.deadline.internal.integration.idempotency;

import jakarta.servlet.ServletException;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.commons.logging.LogFactory;
import org.springframework.util.StringUtils;

/** What a keyed request sent. It is read before the handler for its fingerprint, and held until the request ends. */
final class Payload implements AutoCloseable {

    private final HttpServletRequest request;
    private final SpooledBody body;
    private final boolean multipart;

    private Payload(HttpServletRequest request, SpooledBody body, boolean multipart) {
        this.request = request;
        this.body = body;
        this.multipart = multipart;
    }

    /** A form has a limit of its own, because its parameters are parsed into memory. */
    static Payload read(HttpServletRequest request, int limit, int formLimit) throws IOException, NotRun {
        // Any subtype, as for Spring MVC, which would find no parts in a body that has been read.
        if (StringUtils.startsWithIgnoreCase(request.getContentType(), "multipart/")) {
            return new Payload(request, SpooledBody.EMPTY, true);
        }
        int most = ReadRequest.isForm(request) ? Math.min(limit, formLimit) : limit;
        return new Payload(request, SpooledBody.read(request.getInputStream(), most), false);
    }

    String fingerprint() throws IOException, NotRun {
        if (!multipart) {
            return Digests.ofBody(request, body);
        }
        try {
            return Digests.ofParts(request);
        } catch (IOException | ServletException | IllegalStateException unreadable) {
            LogFactory.getLog(Payload.class).debug("Could not read the parts of a keyed request", unreadable);
            throw new NotRun(Reason.PAYLOAD_UNREADABLE);
        }
    }

    /** The request for the handler, whose body can be read as often as it could have been without a key. */
    HttpServletRequest unread(ServletResponse recording) {
        boolean rereadable = body.size() > 0 && isRereadable();
        // The container parses no form once the stream has been taken, so a form always needs the copy.
        return body.size() == 0 || (rereadable && !ReadRequest.isForm(request))
                ? RecordedRequest.of(request, recording)
                : new ReadRequest(request, body, rereadable, recording);
    }

    /** Reads to the end, since some filters' streams rewind only there. */
    private boolean isRereadable() {
        try {
            return request.getInputStream().transferTo(OutputStream.nullOutputStream()) == body.size();
        } catch (IOException | IllegalStateException readOnlyOnce) {
            return false;
        }
    }

    @Override
    public void close() {
        body.close();
    }
}
