package io.github.deadline.internal.policy.shape;

import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.regex.Pattern;

/** An error on one line, without the addresses, credentials and quoted values that its messages may hold. */
public final class FailureShape {

    private static final int LONGEST_MESSAGE = 200;

    /** Cause chains can be circular. */
    private static final int DEEPEST_CAUSE = 16;

    /** A URL or a password may hold spaces, and quoted text more quotes, so each takes all that it could. */
    private static final Pattern PRIVATE = Pattern.compile(
            "(?i)(?:jdbc:|\\b[a-z]+://|(?:password|pwd|secret|token)\\s*[=:]).*|['\"`].*['\"`]|['\"`].*");

    private static final Pattern UNPRINTABLE = Pattern.compile("[^ -~]+");

    private FailureShape() {}

    /** For a driver's failure to connect, whose own message says most. */
    public static String ofConnecting(Throwable failure) {
        Throwable root = rootOf(failure);
        return withMessage(failure) + (root.equals(failure) ? "" : " (" + ofCall(root) + ")");
    }

    /** For a call's failure. A client's message can repeat what was sent or received, so only the network's is kept. */
    public static String ofCall(Throwable failure) {
        Throwable root = rootOf(failure);
        boolean network = root instanceof SocketException
                || root instanceof SocketTimeoutException
                || root instanceof UnknownHostException;
        return network ? withMessage(root) : root.getClass().getSimpleName();
    }

    /** The first socket error, whose own cause says less, or else the deepest cause. */
    private static Throwable rootOf(Throwable failure) {
        Throwable root = failure;
        for (int depth = 0; depth < DEEPEST_CAUSE; depth++) {
            Throwable cause = root.getCause();
            if (cause == null || root instanceof SocketException) {
                break;
            }
            root = cause;
        }
        return root;
    }

    private static String withMessage(Throwable failure) {
        String name = failure.getClass().getSimpleName();
        String message = failure.getMessage();
        if (message == null) {
            return name;
        }
        String line = UNPRINTABLE.matcher(message).replaceAll(" ");
        String shown = PRIVATE.matcher(line).replaceAll("?");
        return name + ": "
                + shown.substring(0, Math.min(shown.length(), LONGEST_MESSAGE)).strip();
    }
}
