package io.github.deadline.internal.integration.idempotency;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The hashes in a row, so that the table holds no key, credential or request in the clear. What goes into them is
 * part of the stored format: a change to an id makes every stored key unknown, and its request run again.
 */
final class Digests {

    private final MessageDigest sha256;

    private Digests() {
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException everyJvmHasIt) {
            throw new IllegalStateException(everyJvmHasIt);
        }
    }

    /** Names a key within its caller and its resource. */
    static String id(HttpServletRequest request, String path, String key, String scope, List<String> callerHeaders) {
        Digests id = new Digests().add(request.getMethod()).add(path).add(key).add(scope);
        for (String name : callerHeaders) {
            id.add(Collections.list(request.getHeaders(name)));
        }
        return id.hex();
    }

    /** The id goes in as a salt, so that rows cannot be linked to one caller, nor a weak credential be guessed. */
    static String ofClues(String id, List<String> clues) {
        return new Digests().add(id).add(clues).hex();
    }

    static String ofBody(Map<String, String[]> parameters, SpooledBody body) throws IOException {
        Digests digest = of(parameters);
        digest.addLength(body.size());
        body.open().transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest.sha256));
        return digest.hex();
    }

    /** By parts, because a client picks a new boundary for each attempt. */
    static String ofParts(HttpServletRequest request) throws IOException, ServletException {
        Digests parts = new Digests();
        for (Part part : request.getParts()) {
            parts.add(part.getName()).add(part.getSubmittedFileName()).add(Long.toString(part.getSize()));
            try (InputStream content = part.getInputStream()) {
                content.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), parts.sha256));
            }
        }
        return of(request.getParameterMap()).add(parts.hex()).hex();
    }

    /** The query, and a form that an earlier filter has already read. */
    private static Digests of(Map<String, String[]> parameters) {
        Digests digest = new Digests();
        new TreeMap<>(parameters).forEach((name, values) -> digest.add(name).add(List.of(values)));
        return digest;
    }

    private Digests add(List<String> values) {
        addLength(values.size());
        values.forEach(this::add);
        return this;
    }

    private Digests add(@Nullable String text) {
        return add(text == null ? new byte[0] : text.getBytes(UTF_8));
    }

    /** The length keeps "ab", "c" apart from "a", "bc". */
    private Digests add(byte[] bytes) {
        addLength(bytes.length);
        sha256.update(bytes);
        return this;
    }

    private void addLength(int length) {
        sha256.update(ByteBuffer.allocate(Integer.BYTES).putInt(length).array());
    }

    private String hex() {
        return HexFormat.of().formatHex(sha256.digest());
    }
}
