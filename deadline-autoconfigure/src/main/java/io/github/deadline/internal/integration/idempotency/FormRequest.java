package io.github.deadline.internal.integration.idempotency;

import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;
import org.springframework.util.StringUtils;
import org.springframework.web.util.WebUtils;

/**
 * Adds the fields of a form, which the container does not parse once its stream has been taken. It lies beneath the
 * application's wrappers, since they may clean or replace parameters.
 */
final class FormRequest extends HttpServletRequestWrapper {

    private static final String[] NONE = {};

    private final Map<String, List<String>> fields;
    private boolean asked;

    private FormRequest(HttpServletRequest container, Map<String, List<String>> fields) {
        super(container);
        this.fields = fields;
    }

    static boolean isForm(HttpServletRequest request) {
        return request.getMethod().equals("POST")
                && StringUtils.startsWithIgnoreCase(
                        request.getContentType(), MediaType.APPLICATION_FORM_URLENCODED_VALUE);
    }

    /** None if the form is parsed already, as it is by MockMvc and by some filters that make a body rereadable. */
    static Map<String, List<String>> missingFields(HttpServletRequest request, SpooledBody body, boolean rereadable)
            throws IOException {
        Charset charset = ReadRequest.charsetOf(request);
        Map<String, List<String>> fields = parse(new String(body.open().readAllBytes(), charset), charset);
        Map<String, List<String>> query = parse(request.getQueryString(), charset);
        // Any other wrapper is not asked yet, since it might keep what it sees.
        ServletRequestWrapper lowest = rereadable ? null : lowestWrapper(request);
        Map<String, String[]> shown = (lowest == null ? request : lowest.getRequest()).getParameterMap();
        boolean parsed = fields.keySet().stream()
                .allMatch(name -> shown.getOrDefault(name, NONE).length
                        > query.getOrDefault(name, List.of()).size());
        return parsed ? Map.of() : fields;
    }

    static HttpServletRequest adding(Map<String, List<String>> fields, HttpServletRequest request) {
        if (fields.isEmpty()) {
            return request;
        }
        ServletRequestWrapper lowest = lowestWrapper(request);
        if (lowest == null) {
            return new FormRequest(request, fields);
        }
        HttpServletRequest container = (HttpServletRequest) lowest.getRequest();
        FormRequest form = new FormRequest(container, fields);
        lowest.setRequest(form);
        // A wrapper may answer for some names by itself, so one that it cannot know is tried too.
        for (String name : List.of(fields.keySet().iterator().next(), FormRequest.class.getName())) {
            request.getParameterValues(name);
            if (form.asked) {
                return request;
            }
        }
        // A wrapper answers from a request or a map that it has kept, and would never show the fields.
        lowest.setRequest(container);
        return new FormRequest(request, fields);
    }

    /** The parameters of the query alone, as the container has them. */
    static Map<String, String[]> queryOf(HttpServletRequest request) {
        FormRequest form = WebUtils.getNativeRequest(request, FormRequest.class);
        return (form == null ? request : form.getRequest()).getParameterMap();
    }

    /** The parameters of a request to which {@code fields} were added, less those. */
    static Map<String, String[]> parametersWithout(Map<String, List<String>> fields, HttpServletRequest request) {
        Map<String, String[]> rest = new LinkedHashMap<>(request.getParameterMap());
        fields.forEach((name, added) -> rest.computeIfPresent(
                name, (same, all) -> all.length > added.size() ? Arrays.copyOf(all, all.length - added.size()) : null));
        return rest;
    }

    private static @Nullable ServletRequestWrapper lowestWrapper(Object request) {
        return request instanceof ServletRequestWrapper wrapper
                ? Objects.requireNonNullElse(lowestWrapper(wrapper.getRequest()), wrapper)
                : null;
    }

    private static Map<String, List<String>> parse(@Nullable String text, Charset charset) {
        MultiValueMap<String, String> parsed = new LinkedMultiValueMap<>();
        for (String pair : StringUtils.tokenizeToStringArray(text, "&", false, true)) {
            String[] parts = pair.split("=", 2);
            try {
                parsed.add(
                        URLDecoder.decode(parts[0], charset),
                        parts.length == 2 ? URLDecoder.decode(parts[1], charset) : "");
            } catch (IllegalArgumentException badEscape) {
                // Skipped, as the container does.
            }
        }
        return parsed;
    }

    /** Merged on each call, since a forward or an include adds parameters beneath this wrapper. */
    @Override
    public Map<String, String[]> getParameterMap() {
        asked = true;
        Map<String, String[]> all = new LinkedHashMap<>(super.getParameterMap());
        fields.forEach((name, values) -> all.put(name, joined(all.get(name), values)));
        return Collections.unmodifiableMap(all);
    }

    @Override
    public Enumeration<String> getParameterNames() {
        return Collections.enumeration(getParameterMap().keySet());
    }

    @Override
    public String @Nullable [] getParameterValues(String name) {
        asked = true;
        List<String> values = fields.get(name);
        return values == null ? super.getParameterValues(name) : joined(super.getParameterValues(name), values);
    }

    @Override
    public @Nullable String getParameter(String name) {
        String first = super.getParameter(name);
        List<String> values = fields.get(name);
        return first != null || values == null ? first : values.get(0);
    }

    private static String[] joined(String @Nullable [] first, List<String> rest) {
        return Stream.concat(Arrays.stream(first == null ? NONE : first), rest.stream())
                .toArray(String[]::new);
    }
}
