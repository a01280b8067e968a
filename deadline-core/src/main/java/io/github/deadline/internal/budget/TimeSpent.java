package io.github.deadline.internal.budget;

import io.github.deadline.Phase;
import io.github.deadline.internal.time.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Where one request's time went, by kind of wait. Waits that ran side by side each count in full. */
public final class TimeSpent {

    /** Further dependencies are counted together. */
    private static final int MOST_ACCOUNTS = 16;

    /** A list of its own nodes, since most requests have one or two. */
    private @Nullable Account first;

    private @Nullable List<String> called;

    private long elsewhere;

    /** The time in one kind of wait, such as {@code pool}, or {@code http} to one {@code dependency}. */
    public record Part(String kind, @Nullable String dependency, long nanos) {}

    /** Counts a wait that is no step. */
    public synchronized void add(Phase phase, @Nullable String dependency, long nanos) {
        account(kind(phase, phase.label()), dependency).nanos += nanos;
    }

    synchronized void add(StepRules step, long nanos) {
        account(kind(step.phase(), step.phaseName()), step.dependency()).nanos += nanos;
        if (step.phase() == Phase.POOL || step.phase() == Phase.SQL || step.phase() == Phase.HTTP) {
            elsewhere += nanos;
        }
    }

    /** The time so far in pools, databases and other services. */
    public synchronized long elsewhereNanos() {
        return elsewhere;
    }

    /** Notes a call to {@code dependency}, and says whether it is the request's first. */
    public synchronized boolean isFirstCallTo(String dependency) {
        if (called == null) {
            called = new ArrayList<>(2);
        }
        return !called.contains(dependency) && called.size() < MOST_ACCOUNTS && called.add(dependency);
    }

    /** The waits in the order they first happened, then {@code rest}: what they leave of {@code elapsedNanos}. */
    synchronized List<Part> parts(long elapsedNanos) {
        List<Part> parts = new ArrayList<>();
        long rest = elapsedNanos;
        for (Account account = first; account != null; account = account.next) {
            parts.add(new Part(account.kind, account.dependency, account.nanos));
            rest -= account.nanos;
        }
        parts.add(new Part("rest", null, Math.max(0, rest)));
        return parts;
    }

    /** Such as {@code queue 3 ms, http inventory 120 ms, rest 7 ms}. */
    static String describe(List<Part> parts) {
        StringJoiner text = new StringJoiner(", ");
        for (Part part : parts) {
            if (part.nanos >= Nanos.MILLISECOND) {
                String name = part.dependency == null ? part.kind : part.kind + " " + part.dependency;
                text.add(name + " " + part.nanos / Nanos.MILLISECOND + " ms");
            }
        }
        return text.toString();
    }

    private static String kind(Phase phase, String name) {
        return switch (phase) {
            case ARRIVAL -> "queue";
            case RETRY -> "back-off";
            default -> name;
        };
    }

    private Account account(String kind, @Nullable String dependency) {
        Account last = null;
        int count = 0;
        for (Account account = first; account != null; account = account.next, count++) {
            if (account.kind.equals(kind) && Objects.equals(account.dependency, dependency)) {
                return account;
            }
            last = account;
        }
        if (count >= MOST_ACCOUNTS && dependency != null) {
            return account(kind, null);
        }
        Account opened = new Account(kind, dependency);
        if (last == null) {
            first = opened;
        } else {
            last.next = opened;
        }
        return opened;
    }

    private static final class Account {

        private final String kind;
        private final @Nullable String dependency;
        private long nanos;

        private @Nullable Account next;

        Account(String kind, @Nullable String dependency) {
            this.kind = kind;
            this.dependency = dependency;
        }
    }
}
