package io.github.deadline.internal.policy.outbound;

import java.net.URI;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A host in lower case, and a port.
 *
 * @param port {@link #ANY_PORT} where none was given
 */
record Address(String host, int port) {

    static final int ANY_PORT = -1;

    /** Wider than {@link URI}, which finds no host in a name with an underscore, as containers often have. */
    private static final Pattern TEXT =
            Pattern.compile("(?:[a-z][a-z0-9+.-]*://)?(?:[^@/]*@)?(\\[[0-9a-f:.]+]|[\\w.-]+)(?::(\\d{1,5}))?/?");

    /** Where a request to {@code uri} goes, or null if it names no host. */
    static @Nullable Address of(URI uri) {
        Address given = uri.getHost() != null
                ? new Address(uri.getHost().toLowerCase(Locale.ROOT), uri.getPort())
                : parse(uri.getRawAuthority());
        if (given == null || given.port != ANY_PORT) {
            return given;
        }
        boolean secure = "https".equalsIgnoreCase(uri.getScheme()) || "wss".equalsIgnoreCase(uri.getScheme());
        return new Address(given.host, secure ? 443 : 80);
    }

    /** Reads {@code host}, {@code host:port} or a URL with no path. Null for anything else. */
    static @Nullable Address parse(@Nullable String text) {
        if (text == null) {
            return null;
        }
        Matcher parts = TEXT.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            return null;
        }
        return new Address(parts.group(1), parts.group(2) == null ? ANY_PORT : Integer.parseInt(parts.group(2)));
    }

    Address onAnyPort() {
        return new Address(host, ANY_PORT);
    }

    @Override
    public String toString() {
        return port == ANY_PORT ? host : host + ":" + port;
    }
}
