package io.github.deadline.internal.policy.inbound;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells whether a request came from inside the network. What is not an address literal is public, never looked up. */
public final class PrivateAddresses {

    /** Drops the zone and port. Given the rest in brackets, {@link InetAddress} parses or fails: it never asks DNS. */
    private static final Pattern IPV6 =
            Pattern.compile("\\[?([\\p{XDigit}.]*:[\\p{XDigit}:.]+)(?:%[\\w.-]+)?(?:](?::[\\w.-]+)?)?");

    private PrivateAddresses() {}

    /** Whether a request names anyone on whose behalf it was sent. */
    public static boolean isForwarded(Function<String, @Nullable String> headers) {
        return headers.apply("X-Forwarded-For") != null || headers.apply("Forwarded") != null;
    }

    /** Whether every address in {@code Forwarded} and {@code X-Forwarded-For} is private. */
    public static boolean forwardedOnly(Function<String, @Nullable String> headers) {
        String list = headers.apply("X-Forwarded-For");
        if (list != null) {
            for (String node : list.split(",", -1)) {
                if (!contain(node)) {
                    return false;
                }
            }
        }
        String elements = headers.apply("Forwarded");
        if (elements != null) {
            // Quotes are not honoured, so an unclosed one cannot hide the element that a proxy appends.
            for (String pair : elements.split("[,;]", -1)) {
                int equals = pair.indexOf('=');
                boolean isFor = equals > 0 && pair.substring(0, equals).strip().equalsIgnoreCase("for");
                if (isFor && !contain(pair.substring(equals + 1).replace("\"", ""))) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Whether {@code node}, an IPv4 or IPv6 literal with an optional port, is loopback or private. */
    public static boolean contain(String node) {
        String text = node.strip();
        int colon = text.indexOf(':');
        if (colon == text.lastIndexOf(':')) {
            return containIpv4(text, colon < 0 ? text.length() : colon);
        }
        Matcher literal = IPV6.matcher(text);
        try {
            return literal.matches() && contain(InetAddress.getByName("[" + literal.group(1) + "]"));
        } catch (UnknownHostException malformed) {
            return false;
        }
    }

    public static boolean contain(InetAddress address) {
        byte[] bytes = address.getAddress();
        if (bytes.length == 4) {
            return containIpv4(bytes[0] & 0xff, bytes[1] & 0xff);
        }
        boolean uniqueLocal = (bytes[0] & 0xfe) == 0xfc;
        return uniqueLocal || address.isLoopbackAddress() || address.isLinkLocalAddress();
    }

    private static boolean containIpv4(String text, int end) {
        int address = 0;
        int index = 0;
        for (int part = 0; part < 4; part++) {
            int start = index;
            int octet = 0;
            for (; index < end && index - start < 3 && isDigit(text.charAt(index)); index++) {
                octet = octet * 10 + text.charAt(index) - '0';
            }
            boolean delimited = part == 3 ? index == end : index < end && text.charAt(index) == '.';
            if (index == start || octet > 255 || !delimited) {
                return false;
            }
            address = address << 8 | octet;
            index++;
        }
        return containIpv4(address >>> 24, (address >>> 16) & 0xff);
    }

    private static boolean isDigit(char character) {
        return character >= '0' && character <= '9';
    }

    private static boolean containIpv4(int first, int second) {
        return switch (first) {
            case 10, 127 -> true;
            // Shared address space is not routed on the internet either, and clusters number their pods from it.
            case 100 -> second >= 64 && second < 128;
            case 169 -> second == 254;
            case 172 -> second >= 16 && second < 32;
            case 192 -> second == 168;
            default -> false;
        };
    }
}
