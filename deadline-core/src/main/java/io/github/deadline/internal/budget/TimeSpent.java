package io.github.deadline.internal.budget;

import io.github.deadline.DeadlineExceededException;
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

    /**
     * A step that was cut might have gone on for ever, so it is blamed unless something took this many times longer.
     */
    private static final int OUTWEIGHS = 5;

    /** A list of its own nodes, since most requests have one or two. */
    private @Nullable Account first;

    private @Nullable List<String> called;
    private @Nullable Account lastBlamed;
    private @Nullable StepRules lastCall;
    private @Nullable Delay ahead;

    /** Looks at the handler's thread, of which those that fell within a step are dropped. */
    private @Nullable List<Sample> samples;

    /** The time in one kind of wait, such as {@code pool}, or {@code http} to one {@code dependency}. */
    public record Part(String kind, @Nullable String dependency, long nanos) {

        public String name() {
            return dependency == null ? kind : kind + " " + dependency;
        }
    }

    private record Sample(long nanoTime, Throwable site) {}

    /** Counts a wait that is no step. */
    public synchronized void add(Phase phase, @Nullable String dependency, long nanos) {
        account(phase, phase.label(), dependency).nanos += nanos;
    }

    /** Counts a task's wait in the queue of {@code executor}. */
    synchronized void addQueued(String executor, long nanos) {
        Account account = account(Phase.EXECUTOR, Phase.EXECUTOR.label(), null);
        account.nanos += nanos;
        if (nanos > account.notedNanos) {
            account.note(nanos, executor, null);
        }
    }

    /**
     * Counts a step, and says whether it deserves a {@link #note}: because it took {@code slowNanos} and longer than
     * any before it, or because it brings many quick ones to that sum. Upkeep, such as a commit, is not {@code named}.
     */
    synchronized boolean add(StepRules step, boolean named, long startNanos, long nanos, long slowNanos) {
        Account account = account(step);
        account.steps += named || step.dependency() != null ? 1 : 0;
        account.nanos += nanos;
        if (step.dependency() != null) {
            lastCall = step;
        }
        if (samples != null) {
            samples.removeIf(sample -> sample.nanoTime - startNanos >= 0);
        }
        return account.nanos >= slowNanos
                && (account.notedNanos < 0 || nanos > Math.max(slowNanos, account.notedNanos));
    }

    /** Keeps what is known of a step that was slow or was ended, unless one of its kind was far slower. */
    synchronized void note(StepRules step, long nanos, @Nullable String subject, @Nullable Throwable site) {
        Account account = account(step);
        if (nanos >= account.notedNanos / OUTWEIGHS) {
            account.note(nanos, subject, site);
        }
    }

    synchronized void noteFailure(StepRules step, String failure) {
        account(step).failure = failure;
    }

    /** Keeps the {@code stack} that the handler's thread had at {@code nanoTime}. */
    public synchronized void noteHandler(long nanoTime, StackTraceElement[] stack) {
        if (samples == null) {
            samples = new ArrayList<>(2);
        }
        Throwable site = new Throwable();
        site.setStackTrace(stack);
        samples.add(new Sample(nanoTime, site));
    }

    /** The time so far in pools, databases and other services. */
    public synchronized long elsewhereNanos() {
        long nanos = 0;
        for (Account account = first; account != null; account = account.next) {
            boolean elsewhere =
                    account.phase == Phase.POOL || account.phase == Phase.SQL || account.phase == Phase.HTTP;
            nanos += elsewhere ? account.nanos : 0;
        }
        return nanos;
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
        for (Account account = first; account != null; account = account.next) {
            parts.add(new Part(account.kind(), account.dependency, account.nanos));
        }
        parts.add(new Part("rest", null, rest(elapsedNanos)));
        return parts;
    }

    /** Such as {@code queue 3 ms, http inventory 120 ms, rest 7 ms}. */
    static String describe(List<Part> parts) {
        StringJoiner text = new StringJoiner(", ");
        for (Part part : parts) {
            if (part.nanos >= Nanos.MILLISECOND) {
                text.add(part.name() + " " + part.nanos / Nanos.MILLISECOND + " ms");
            }
        }
        return text.toString();
    }

    /**
     * The name of the phase to blame for an expiry in {@code step}. If the request's {@code wholeBudget} has run out,
     * that may be an earlier one, which left the step no chance.
     */
    synchronized String blame(StepRules step, boolean wholeBudget, long elapsedNanos) {
        boolean wait = !step.encloses() && step.phase() != Phase.HANDLER;
        Account own = wait ? account(step) : null;
        Account longest = longestAccount(elapsedNanos);
        boolean outweighed = wholeBudget && nanosOf(longest, elapsedNanos) / OUTWEIGHS > nanosOf(own, elapsedNanos);
        lastBlamed = outweighed ? longest : own;
        return !outweighed ? step.phaseName() : longest == null ? Phase.HANDLER.label() : longest.phaseName;
    }

    /** The rules of the call that ended last, which is taken for the one whose callee has given up. */
    public synchronized StepRules lastCall() {
        return lastCall != null ? lastCall : StepRules.of(Phase.HTTP);
    }

    /** The part that {@code expiry} names. */
    public synchronized Delay behind(DeadlineExceededException expiry) {
        Account named = lastBlamed != null && lastBlamed.phaseName.equals(expiry.phaseName()) ? lastBlamed : first;
        while (named != null && !named.phaseName.equals(expiry.phaseName())) {
            named = named.next;
        }
        if (expiry.phaseName().equals(Phase.HANDLER.label())) {
            return ownCode();
        }
        return named != null ? named.delay() : new Delay(expiry.phase(), expiry.phaseName(), null, 0, null, null, null);
    }

    /** Notes what holds up the requests that this one waits behind at the door. */
    public synchronized void queuesBehind(Delay delay) {
        ahead = delay;
    }

    /** As {@link #behind}, but a wait at the door is explained by what held up those ahead. */
    public synchronized Delay causeOf(DeadlineExceededException expiry) {
        Delay delay = behind(expiry);
        return ahead != null && delay.phase() == Phase.ARRIVAL ? ahead : delay;
    }

    /** The largest part of {@code elapsedNanos}. */
    synchronized Delay longest(long elapsedNanos) {
        Account longest = longestAccount(elapsedNanos);
        return longest == null ? ownCode() : longest.delay();
    }

    /** Where the handler's thread was last seen, outside the steps that have ended. */
    public synchronized Delay ownCode() {
        Throwable site = samples == null || samples.isEmpty() ? null : samples.get(samples.size() - 1).site;
        return new Delay(Phase.HANDLER, Phase.HANDLER.label(), null, 0, null, site, null);
    }

    /** Null stands for the rest, here and in {@link #nanosOf}. */
    private @Nullable Account longestAccount(long elapsedNanos) {
        Account longest = null;
        long most = rest(elapsedNanos);
        for (Account account = first; account != null; account = account.next) {
            if (account.nanos > most) {
                longest = account;
                most = account.nanos;
            }
        }
        return longest;
    }

    private long nanosOf(@Nullable Account account, long elapsedNanos) {
        return account == null ? rest(elapsedNanos) : Math.min(account.nanos, elapsedNanos);
    }

    private long rest(long elapsedNanos) {
        long rest = elapsedNanos;
        for (Account account = first; account != null; account = account.next) {
            rest -= account.nanos;
        }
        return Math.max(0, rest);
    }

    private Account account(StepRules step) {
        return account(step.phase(), step.phaseName(), step.dependency());
    }

    private Account account(Phase phase, String phaseName, @Nullable String dependency) {
        Account last = null;
        int count = 0;
        for (Account account = first; account != null; account = account.next, count++) {
            if (account.phaseName.equals(phaseName) && Objects.equals(account.dependency, dependency)) {
                return account;
            }
            last = account;
        }
        if (count >= MOST_ACCOUNTS && dependency != null) {
            return account(phase, phaseName, null);
        }
        Account opened = new Account(phase, phaseName, dependency);
        if (last == null) {
            first = opened;
        } else {
            last.next = opened;
        }
        return opened;
    }

    private static final class Account {

        private final Phase phase;
        private final String phaseName;
        private final @Nullable String dependency;
        private long nanos;
        private int steps;
        private long notedNanos = -1;
        private @Nullable String subject;
        private @Nullable Throwable site;
        private @Nullable String failure;
        private @Nullable Account next;

        Account(Phase phase, String phaseName, @Nullable String dependency) {
            this.phase = phase;
            this.phaseName = phaseName;
            this.dependency = dependency;
        }

        String kind() {
            return switch (phase) {
                case ARRIVAL -> "queue";
                case RETRY -> "back-off";
                default -> phaseName;
            };
        }

        void note(long stepNanos, @Nullable String stepSubject, @Nullable Throwable stepSite) {
            notedNanos = stepNanos;
            subject = stepSubject;
            site = stepSite;
        }

        Delay delay() {
            return new Delay(phase, phaseName, dependency, steps, subject, site, failure);
        }
    }
}
