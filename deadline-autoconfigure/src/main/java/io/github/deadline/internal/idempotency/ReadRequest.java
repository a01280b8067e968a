package io.github.deadline.internal.idempotency;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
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
final class ReadRequest extends HttpServletRequestWrapper {

    private final byte[] body;
    private final Body stream;
    private final ServletResponse response;
    private @Nullable BufferedReader reader;
    private @Nullable Map<String, String[]> parameters;

    ReadRequest(HttpServletRequest request, byte[] body, ServletResponse response) {
        super(request);
        this.body = body;
        this.stream = new Body(new ByteArrayInputStream(body));
        this.response = response;
    }

    /** The container's own form of this call would hand the handler a response that is not recorded. */
    @Override
    public AsyncContext startAsync() {
        return startAsync(this, response);
    }

    @Override
    public ServletInputStream getInputStream() {
        return stream;
    }

    @Override
    public BufferedReader getReader() {
        if (reader == null) {
            reader = new BufferedReader(new InputStreamReader(stream, charset()));
        }
        return reader;
    }

    @Override
    public Map<String, String[]> getParameterMap() {
        if (!getMethod().equals("POST")
                || !StringUtils.startsWithIgnoreCase(getContentType(), MediaType.APPLICATION_FORM_URLENCODED_VALUE)) {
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
        for (String pair : StringUtils.tokenizeToStringArray(new String(body, charset), "&", false, true)) {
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

    private Charset charset() {
        String encoding = getCharacterEncoding();
        return encoding == null ? ISO_8859_1 : Charset.forName(encoding);
    }

    private static final class Body extends ServletInputStream {

        private final ByteArrayInputStream bytes;

        Body(ByteArrayInputStream bytes) {
            this.bytes = bytes;
        }

        @Override
        public int read() {
            return bytes.read();
        }

        @Override
        public int read(byte[] target, int offset, int length) {
            return bytes.read(target, offset, length);
        }

        @Override
        public boolean isFinished() {
            return bytes.available() == 0;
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
