package io.github.deadline.internal.policy.inbound;

import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.json.JsonWriter;

/** Writes a {@link Reply} as an RFC 9457 problem document, in the shape that the application wants. */
public final class ProblemWriter {

    private static final Log LOG = LogFactory.getLog(ProblemWriter.class);

    /** Boot's own, since an application may have Jackson 2, Jackson 3 or neither. */
    private static final JsonWriter<Map<String, Object>> JSON = JsonWriter.standard();

    private final Consumer<Map<String, Object>> customizer;
    private final AtomicBoolean failureLogged = new AtomicBoolean();

    public ProblemWriter(Consumer<Map<String, Object>> customizer) {
        this.customizer = customizer;
    }

    /** {@code path} is the request's, undecoded and without its query. */
    public byte[] write(Reply reply, String path, @Nullable String traceId) {
        Map<String, Object> problem = new LinkedHashMap<>();
        problem.put("type", "about:blank");
        problem.put("title", reply.title());
        problem.put("status", reply.status());
        problem.put("detail", reply.detail());
        problem.put("instance", path);
        problem.putAll(reply.members());
        if (traceId != null) {
            problem.put("traceId", traceId);
        }
        return customized(problem).getBytes(StandardCharsets.UTF_8);
    }

    private String customized(Map<String, Object> problem) {
        try {
            Map<String, Object> copy = new LinkedHashMap<>(problem);
            customizer.accept(copy);
            return JSON.writeToString(copy);
        } catch (RuntimeException failure) {
            if (!failureLogged.getAndSet(true)) {
                LOG.warn(
                        "A ProblemCustomizer failed, so the standard document was sent. This is logged once.", failure);
            }
            return JSON.writeToString(problem);
        }
    }
}
