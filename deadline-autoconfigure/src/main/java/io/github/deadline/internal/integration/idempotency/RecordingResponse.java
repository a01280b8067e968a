package io.github.deadline.internal.integration.idempotency;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.deadline.internal.integration.idempotency.Answer.Kind;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Passes an answer on and keeps a copy. A declared length, a close and an early flush are held back, so that the caller
 * cannot see the answer end before it is stored.
 */
final class RecordingResponse extends HttpServletResponseWrapper {

    private static final Set<String> NEVER_REPLAYED = Set.of(
            "set-cookie", "set-cookie2", "date", "connection", "keep-alive", "transfer-encoding", "content-type");

    private final HttpServletRequest request;
    private final int limit;
    private final BodyCopy copy;

    /** Those that the handler set. Outer filters and the container's compression add theirs to a replay anew. */
    private final Set<String> headerNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    private @Nullable ServletOutputStream stream;
    private @Nullable PrintWriter writer;
    private @Nullable String errorMessage;
    private @Nullable IOException callerLeft;
    private Runnable onServerError = () -> {};
    private boolean flushHeld;

    /** Whether more of the body has followed a flush. Spring's converters flush only at the end. */
    private boolean streaming;

    RecordingResponse(HttpServletRequest request, HttpServletResponse response, int limit) {
        super(response);
        this.request = request;
        this.limit = limit;
        this.copy = new BodyCopy(limit);
        headerNames.addAll(List.of("Location", "Content-Language"));
    }

    /** Runs {@code action} just before a 5xx status is set. */
    void onServerError(Runnable action) {
        onServerError = action;
    }

    @Override
    public void setStatus(int status) {
        note(status);
        super.setStatus(status);
    }

    private void note(int status) {
        if (status >= SC_INTERNAL_SERVER_ERROR) {
            onServerError.run();
        }
    }

    Answer answer() {
        byte[] body = errorMessage != null ? errorMessage.getBytes(UTF_8) : copy.bytes();
        String headers = headerLines();
        if (body == null || body.length + headers.length() > limit) {
            return Answer.bare(Kind.NOT_KEPT, getStatus());
        }
        return new Answer(errorMessage != null ? Kind.ERROR_PAGE : Kind.ANSWERED, getStatus(), headers, body);
    }

    private String headerLines() {
        StringBuilder lines = new StringBuilder();
        if (getContentType() != null) {
            lines.append(line("Content-Type", getContentType()));
        }
        headerNames.forEach(name -> getHeaders(name).forEach(value -> lines.append(line(name, value))));
        return lines.toString();
    }

    private static String line(String name, String value) {
        // A line break in a value would come back as a header of its own.
        return (name + ": " + value).replace('\r', ' ').replace('\n', ' ') + "\n";
    }

    /** Notes a header, and says whether to pass it on. */
    private boolean passes(@Nullable String name) {
        if (name == null || name.equalsIgnoreCase("Content-Length")) {
            return false;
        }
        if (!NEVER_REPLAYED.contains(name.toLowerCase(Locale.ROOT))) {
            headerNames.add(name);
        }
        return true;
    }

    @Override
    public void setHeader(String name, String value) {
        if (passes(name)) {
            super.setHeader(name, value);
        }
    }

    @Override
    public void addHeader(String name, String value) {
        if (passes(name)) {
            super.addHeader(name, value);
        }
    }

    @Override
    public void setIntHeader(String name, int value) {
        setHeader(name, Integer.toString(value));
    }

    @Override
    public void addIntHeader(String name, int value) {
        addHeader(name, Integer.toString(value));
    }

    @Override
    public void setDateHeader(String name, long date) {
        if (passes(name)) {
            super.setDateHeader(name, date);
        }
    }

    @Override
    public void addDateHeader(String name, long date) {
        if (passes(name)) {
            super.addDateHeader(name, date);
        }
    }

    @Override
    public void setContentLength(int length) {}

    @Override
    public void setContentLengthLong(long length) {}

    @Override
    public void sendError(int status) throws IOException {
        note(status);
        super.sendError(status);
        errorMessage = "";
    }

    @Override
    public void sendError(int status, @Nullable String message) throws IOException {
        note(status);
        super.sendError(status, message);
        errorMessage = message == null ? "" : message;
    }

    @Override
    public void sendRedirect(String location) throws IOException {
        super.sendRedirect(location);
        copy.clear();
    }

    @Override
    public void resetBuffer() {
        super.resetBuffer();
        copy.clear();
    }

    @Override
    public void reset() {
        super.reset();
        copy.clear();
        stream = null;
        writer = null;
    }

    /** Only a stream is flushed. Otherwise the headers alone could be the whole answer, as those of a 204 are. */
    @Override
    public void flushBuffer() throws IOException {
        if (streaming || request.isAsyncStarted()) {
            send(super::flushBuffer);
        } else {
            flushHeld = true;
        }
    }

    private void beforeBody(int length) throws IOException {
        if (flushHeld && !streaming && length > 0) {
            streaming = true;
            flushBuffer();
        }
    }

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
        if (stream == null) {
            stream = new CopiedStream(super.getOutputStream());
        }
        return stream;
    }

    @Override
    public PrintWriter getWriter() throws IOException {
        if (writer == null) {
            // In this order: asking for the writer fixes the encoding.
            Writer target = super.getWriter();
            writer = new PrintWriter(new CopiedWriter(target, new OutputStreamWriter(copy, getCharacterEncoding())));
        }
        return writer;
    }

    /** A caller that has left is the one who will ask again, so the handler must get to write the whole answer. */
    private void send(Output output) throws IOException {
        if (callerLeft == null) {
            try {
                output.run();
            } catch (IOException failure) {
                callerLeft = failure;
            }
        }
        if (callerLeft != null && !copy.isWhole()) {
            throw callerLeft;
        }
    }

    private interface Output {

        void run() throws IOException;
    }

    private final class CopiedStream extends ServletOutputStream {

        private final ServletOutputStream target;

        CopiedStream(ServletOutputStream target) {
            this.target = target;
        }

        @Override
        public void write(int value) throws IOException {
            beforeBody(1);
            copy.write(value);
            send(() -> target.write(value));
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            beforeBody(length);
            copy.write(bytes, offset, length);
            send(() -> target.write(bytes, offset, length));
        }

        @Override
        public void flush() throws IOException {
            flushBuffer();
        }

        @Override
        public boolean isReady() {
            return target.isReady();
        }

        @Override
        public void setWriteListener(WriteListener listener) {
            target.setWriteListener(listener);
        }
    }

    private final class CopiedWriter extends Writer {

        private final Writer target;
        private final Writer encoder;

        CopiedWriter(Writer target, Writer encoder) {
            this.target = target;
            this.encoder = encoder;
        }

        @Override
        public void write(char[] text, int offset, int length) throws IOException {
            beforeBody(length);
            encoder.write(text, offset, length);
            encoder.flush();
            target.write(text, offset, length);
        }

        @Override
        public void flush() throws IOException {
            flushBuffer();
        }

        @Override
        public void close() {}
    }
}
