package io.github.deadline.internal.integration.idempotency;

import jakarta.servlet.ServletException;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.apache.commons.logging.LogFactory;
import org.springframework.util.StringUtils;
import org.springframework.web.multipart.MaxUploadSizeExceededException;
import org.springframework.web.multipart.MultipartException;
import org.springframework.web.multipart.support.StandardMultipartHttpServletRequest;

/** What a keyed request sent. It is read before the handler for its fingerprint, and held until the request ends. */
final class Payload implements AutoCloseable {

    private final HttpServletRequest request;
    private final SpooledBody body;
    private final boolean multipart;

    /** Whether a filter has seen to it that the body can be read again. */
    private final boolean rereadable;

    private final Map<String, List<String>> addedFields;

    private Payload(HttpServletRequest request, SpooledBody body, boolean multipart) throws IOException {
        this.body = body;
        this.multipart = multipart;
        this.rereadable = body.size() > 0 && isRereadable(request, body);
        this.addedFields = body.size() > 0 && FormRequest.isForm(request)
                ? FormRequest.missingFields(request, body, rereadable)
                : Map.of();
        this.request = FormRequest.adding(addedFields, request);
    }

    /** A form has a limit of its own, because its parameters are parsed into memory. */
    static Payload read(HttpServletRequest request, int limit, int formLimit) throws IOException, NotRun {
        // Any subtype, as for Spring MVC, which would find no parts in a body that has been read.
        if (StringUtils.startsWithIgnoreCase(request.getContentType(), "multipart/")) {
            return new Payload(request, SpooledBody.EMPTY, true);
        }
        int most = FormRequest.isForm(request) ? Math.min(limit, formLimit) : limit;
        SpooledBody body = SpooledBody.read(request.getInputStream(), most);
        try {
            return new Payload(request, body, false);
        } catch (IOException | RuntimeException failure) {
            body.close();
            throw failure;
        }
    }

    boolean hasBody() {
        return multipart || body.size() > 0;
    }

    String fingerprint() throws IOException, NotRun {
        if (!multipart) {
            return Digests.ofBody(FormRequest.parametersWithout(addedFields, request), body);
        }
        try {
            // Spring knows how each container words a breach of its limits.
            return Digests.ofParts(new StandardMultipartHttpServletRequest(request).getRequest());
        } catch (MaxUploadSizeExceededException tooLarge) {
            throw new NotRun(Reason.PAYLOAD_TOO_LARGE);
        } catch (IOException | ServletException | MultipartException | IllegalStateException unreadable) {
            LogFactory.getLog(Payload.class).debug("Could not read the parts of a keyed request", unreadable);
            throw new NotRun(Reason.PAYLOAD_UNREADABLE);
        }
    }

    /** Rows of 0.1.0 hash no field of a form, whereas {@link #fingerprint()} keeps one that a wrapper has renamed. */
    boolean hadFingerprint(String stored) throws IOException {
        return !addedFields.isEmpty() && stored.equals(Digests.ofBody(FormRequest.queryOf(request), body));
    }

    /** The request for the handler, whose body can be read as often as it could have been without a key. */
    HttpServletRequest unread(ServletResponse recording) {
        if (multipart || rereadable) {
            return RecordedRequest.beneathWrapper(request, inner -> new RecordedRequest(inner, recording));
        }
        // Even with no body, the container gives no reader once its stream has been taken.
        return body.size() == 0
                ? RecordedRequest.beneathWrapper(request, inner -> new ReadRequest(inner, body, recording))
                : new ReadRequest(request, body, recording);
    }

    /** Reads to the end, since some filters' streams rewind only there. */
    private static boolean isRereadable(HttpServletRequest request, SpooledBody body) {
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
