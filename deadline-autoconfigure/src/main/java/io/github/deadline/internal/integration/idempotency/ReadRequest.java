package io.github.deadline.internal.integration.idempotency;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;
import org.springframework.util.StringUtils;

/** A request whose body was read for its fingerprint, and which the handler can still read as bytes or as a form. */
final class ReadRequest extends RecordedRequest {

    private final SpooledBody body;
    private final boolean rereadable;
    private final Body stream;
    private @Nullable BufferedReader reader;
    private @Nullable Map<String, String[]> parameters;

    /** If a filter has made the body {@code rereadable}, each stream and reader starts from its first byte. */
    ReadRequest(HttpServletRequest request, SpooledBody body, boolean rereadable, ServletResponse response) {
        super(request, response);
        this.body = body;
        this.rereadable = rereadable;
        this.stream = new Body(body);
    }

    static boolean isForm(HttpServletRequest request) {
        return request.getMethod().equals("POST")
                && StringUtils.startsWithIgnoreCase(
                        request.getContentType(), MediaType.APPLICATION_FORM_URLENCODED_VALUE);
    }

    @Override
    public ServletInputStream getInputStream() {
        return rereadable ? new Body(body) : stream;
    }

    @Override
    public BufferedReader getReader() {
        if (reader == null || rereadable) {
            reader = new BufferedReader(new InputStreamReader(getInputStream(), charset()));
        }
        return reader;
    }

    @Override
    public Map<String, String[]> getParameterMap() {
        if (!isForm(this)) {
            return super.getParameterMap();
        }
        if (parameters == null) {
            parameters = queryAndForm();
        }
        return parameters;
    }

    @Override
    public Enumeration<String> getParameterNames() {
        return Collections.enumeration(getParameterMap().keySet());
    }

    @Override
    public String @Nullable [] getParameterValues(String name) {
        return getParameterMap().get(name);
    }

    @Override
    public @Nullable String getParameter(String name) {
        String[] values = getParameterValues(name);
        return values == null || values.length == 0 ? null : values[0];
    }

    private Map<String, String[]> queryAndForm() {
        MultiValueMap<String, String> all = new LinkedMultiValueMap<>();
        super.getParameterMap().forEach((name, values) -> all.addAll(name, List.of(values)));
        Charset charset = charset();
        for (String pair : StringUtils.tokenizeToStringArray(text(charset), "&", false, true)) {
            String[] parts = pair.split("=", 2);
            try {
                all.add(
                        URLDecoder.decode(parts[0], charset),
                        parts.length == 2 ? URLDecoder.decode(parts[1], charset) : "");
            } catch (IllegalArgumentException badEscape) {
                // Skipped, as the container does.
            }
        }
        Map<String, String[]> arrays = new LinkedHashMap<>();
        all.forEach((name, values) -> arrays.put(name, values.toArray(String[]::new)));
        return Collections.unmodifiableMap(arrays);
    }

    private String text(Charset charset) {
        try {
            return new String(body.open().readAllBytes(), charset);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private Charset charset() {
        String encoding = getCharacterEncoding();
        return encoding == null ? ISO_8859_1 : Charset.forName(encoding);
    }

    private static final class Body extends ServletInputStream {

        private final InputStream bytes;
        private int remaining;

        Body(SpooledBody body) {
            this.bytes = body.open();
            this.remaining = body.size();
        }

        @Override
        public int read() throws IOException {
            int value = bytes.read();
            remaining -= value < 0 ? 0 : 1;
            return value;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int count = bytes.read(target, offset, length);
            remaining -= Math.max(0, count);
            return count;
        }

        @Override
        public int available() {
            return remaining;
        }

        @Override
        public boolean isFinished() {
            return remaining == 0;
        }

        @Override
        public boolean isReady() {
            return true;
        }

        @Override
        public void setReadListener(ReadListener listener) {
            try {
                listener.onDataAvailable();
                listener.onAllDataRead();
            } catch (IOException failure) {
                listener.onError(failure);
            }
        }
    }
}
