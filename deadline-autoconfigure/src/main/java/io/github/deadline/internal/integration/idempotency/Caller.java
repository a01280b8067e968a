package io.github.deadline.internal.integration.idempotency;

import jakarta.servlet.http.HttpServletRequest;
import java.security.Principal;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * What a request shows of who sent it. Only a principal proves that two requests come from different callers, since any
 * credential can be renewed. Everything else is a clue: requests whose clues differ may or may not share a caller.
 */
final class Caller {

    /** The scope of a request that has no principal, no Authorization header and no session. */
    static final String ANONYMOUS = "anonymous";

    private static final String AUTHORIZATION = "authorization";
    private static final String CERTIFICATES = "jakarta.servlet.request.X509Certificate";

    private final @Nullable String principal;
    private final @Nullable String authorization;
    private final @Nullable String session;
    private final @Nullable String certificate;
    private final SortedMap<String, List<String>> headers = new TreeMap<>();
    private final SortedMap<String, List<String>> cookies = new TreeMap<>();

    /** {@code ignored} holds the names, in lower case, of headers and cookies that are no clues. */
    Caller(HttpServletRequest request, Set<String> ignored) {
        Principal user = request.getUserPrincipal();
        principal = user != null && StringUtils.hasText(user.getName()) ? user.getName() : null;
        authorization = request.getHeader(AUTHORIZATION);
        session = request.getRequestedSessionId();
        certificate = request.getAttribute(CERTIFICATES) instanceof X509Certificate[] chain && chain.length > 0
                ? HexFormat.of().formatHex(chain[0].getSignature())
                : null;
        for (String header : Collections.list(request.getHeaderNames())) {
            String name = header.toLowerCase(Locale.ROOT);
            if (ignored.contains(name) || name.equals(AUTHORIZATION)) {
                continue;
            }
            if (name.equals("cookie")) {
                addCookies(Collections.list(request.getHeaders(header)), ignored);
            } else if (!ClueNames.isNeutralHeader(name)) {
                headers.put(
                        name,
                        Collections.list(request.getHeaders(header)).stream()
                                .map(value -> ClueNames.steadyPart(name, value))
                                .toList());
            }
        }
    }

    /** Parsed here because the container drops cookies that it finds malformed, which an application may still read. */
    private void addCookies(List<String> lines, Set<String> ignored) {
        for (String cookie : StringUtils.tokenizeToStringArray(String.join(";", lines), ";")) {
            String name = cookie.split("=", 2)[0].strip().toLowerCase(Locale.ROOT);
            boolean isSession = session != null && cookie.endsWith("=" + session);
            if (!isSession && !ignored.contains(name) && !ClueNames.isNeutralCookie(name)) {
                cookies.computeIfAbsent(name, first -> new ArrayList<>()).add(cookie);
            }
        }
    }

    /** The part of a row's id that names the caller. These words are part of the stored format. */
    String scope() {
        if (principal != null) {
            return "principal " + principal;
        }
        if (authorization != null) {
            return "credentials " + authorization;
        }
        return session != null ? "session " + session : ANONYMOUS;
    }

    /** Whether the same caller may come back with another {@link #scope()}, or with one for the first time. */
    boolean hasRenewableScope() {
        return principal == null && (authorization != null || session != null);
    }

    /** What must be equal, besides the scope, for a stored answer to be this caller's. */
    List<String> clues() {
        if (principal != null && authorization == null && certificate == null) {
            // The principal was made from a cookie or from another header, which may be renewed.
            return clues(ClueNames::namesSomeone, cookie -> false);
        }
        // Several users may share a principal, such as a gateway's, and bring credentials of their own.
        Predicate<String> counts = principal != null ? ClueNames::isCredential : name -> true;
        List<String> clues = clues(counts, counts);
        if (principal == null && certificate != null) {
            clues.add("certificate " + certificate);
        }
        if (session != null && (principal != null || authorization != null)) {
            clues.add("session " + session);
        }
        return clues;
    }

    private List<String> clues(Predicate<String> header, Predicate<String> cookie) {
        List<String> clues = new ArrayList<>();
        headers.forEach((name, values) -> add(clues, header.test(name), "header " + name, values));
        cookies.forEach((name, values) -> add(clues, cookie.test(name), "cookie", values));
        return clues;
    }

    private static void add(List<String> clues, boolean counts, String label, Collection<String> values) {
        if (counts) {
            values.forEach(value -> clues.add(label + " " + value));
        }
    }

    /** Whether the scope holds all that tells this caller from others. A row with no clues needs that. */
    boolean isKnownByScopeAlone() {
        if (!hasRenewableScope()) {
            return clues().isEmpty();
        }
        return clues(ClueNames::isCredential, cookie -> authorization != null).isEmpty()
                && (authorization == null || session == null);
    }
}
