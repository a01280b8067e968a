package io.github.deadline.differential;

import io.github.deadline.differential.Operation.Effect;
import io.github.deadline.differential.Step.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Writes random handlers that stock Boot completes, in waves that are sent together. */
final class Generator {

    private static final int WAVE_SIZE = 160;
    private static final int CALM_WAVE_MILLIS = 1_000;
    private static final int SURGE_MILLIS = 250;
    private static final int PATIENT_MILLIS = 60_000;

    /** A wave lasts as long as its slowest handler, so each has only this much to spend on slow steps. */
    private static final int SLOW_MILLIS = 1_000;

    /**
     * A write on a thread that the starter does not follow may be any running request's, and so protects them all.
     * Most waves therefore have none, and some have too few to cover for each other.
     */
    private static final int[] UNFOLLOWED_PERCENT = {0, 0, 60, 0, 8};

    /** Longer than all of a request's allowances. Such steps hold up their wave, so few waves have any. */
    private static final int VERY_SLOW_MILLIS = 2_300;

    private final Random random;
    private final List<? extends Operation> operations;
    private int ids;
    private int unfollowedPercent;
    private int secondConnectionsLeft;
    private int verySlowStepsLeft;
    private boolean safe;
    private boolean readOnly;
    private int millisLeft;

    Generator(long seed, List<? extends Operation> operations) {
        this.random = new Random(seed);
        this.operations = operations;
    }

    /** A patient handler for each operation, so that the first short budgets are not spent on loading classes. */
    List<Handler> warmUp() {
        return operations.stream()
                .map(operation -> new Step(++ids, Kind.CLIENT, 0, List.of(), List.of(), operation))
                .map(step -> List.of(
                        block(Kind.CALL, List.of(read())),
                        step.is(Effect.JOINED_WRITE) ? block(Kind.TRANSACTION, List.of(step)) : step))
                .map(steps -> new Handler(++ids, false, steps, PATIENT_MILLIS, 0))
                .toList();
    }

    List<List<Handler>> waves(int handlers) {
        List<List<Handler>> waves = new ArrayList<>();
        for (int left = handlers; left > 0; left -= WAVE_SIZE) {
            boolean surge = waves.size() % 2 == 1;
            unfollowedPercent = UNFOLLOWED_PERCENT[waves.size() % UNFOLLOWED_PERCENT.length];
            verySlowStepsLeft = waves.size() % 10 == 1 ? 12 : 0;
            // Stock Boot deadlocks once every connection's holder wants a second one.
            secondConnectionsLeft = Deployment.POOL_SIZE * 2 / 3;
            waves.add(Stream.generate(() -> handler(surge))
                    .limit(Math.min(left, WAVE_SIZE))
                    .toList());
        }
        return waves;
    }

    private Handler handler(boolean surge) {
        // No guess hides a write that a client misses in a safe request, so runs with clients have more of those.
        safe = chance(operations.isEmpty() ? 22 : 45);
        readOnly = chance(safe ? 40 : 4);
        millisLeft = SLOW_MILLIS;
        List<Step> steps = some(4, () -> statement(true));
        int length = SLOW_MILLIS - millisLeft + 30;
        int budget = chance(10) ? PATIENT_MILLIS : 3 + random.nextInt(chance(40) ? 60 : length);
        // Clients cost more processor time than SQL does, and a handler that is turned away shows nothing.
        int spread = (surge ? SURGE_MILLIS : CALM_WAVE_MILLIS) * (operations.isEmpty() ? 1 : 3);
        return new Handler(++ids, safe, steps, budget, random.nextInt(spread));
    }

    /** Anything that code which holds no connection may do. */
    private Step statement(boolean mayHop) {
        if (!readOnly && draws(Effect.LOCK, 8)) {
            return client(Effect.LOCK, some(2, () -> chance(30) ? transaction() : action()));
        }
        if (!readOnly && draws(Effect.TRANSACTION, 6)) {
            return client(Effect.TRANSACTION, some(2, this::inClientsTransaction));
        }
        return switch (random.nextInt(mayHop ? 20 : 17)) {
            case 0, 1, 2 -> transaction();
            case 3 -> block(Kind.CONNECTION, List.of(session(this::onConnection)));
            case 4 -> block(Kind.TRANSACTION, List.of(session(this::inTransaction)));
            case 5 -> leaf(Kind.CACHED_READ, duration());
            case 6 -> swallow(chance(40) ? transaction() : action(), this::cleanUp);
            case 7, 8 -> guarded(some(2, () -> chance(30) ? transaction() : action()), this::cleanUp);
            case 17, 18, 19 -> hop();
            default -> action();
        };
    }

    private Step action() {
        if (draws(Effect.READ, readOnly ? 50 : 25)) {
            return client(Effect.READ, List.of());
        }
        if (draws(Effect.UPKEEP, 6)) {
            return client(Effect.UPKEEP, List.of());
        }
        if (!readOnly && draws(Effect.WRITE, 40)) {
            return client(Effect.WRITE, List.of());
        }
        if (readOnly) {
            return chance(85) ? read() : block(Kind.CALL, some(2, this::read));
        }
        return switch (random.nextInt(12)) {
            case 0 -> leaf(Kind.PAYMENT, duration());
            case 1 -> block(Kind.CALL, some(2, this::read));
            case 2 -> block(Kind.CALL, some(3, this::inCallee));
            case 3 -> safe ? sql() : socketWrite();
            default -> sql();
        };
    }

    private Step sql() {
        if (readOnly || chance(50)) {
            return read();
        }
        return chance(20) ? leaf(Kind.WRITING_FUNCTION, 0) : leaf(Kind.INSERT, chance(30) ? duration() : 0);
    }

    private Step read() {
        return leaf(Kind.READ, duration());
    }

    private Step socketWrite() {
        return leaf(Kind.SOCKET_WRITE, 20 + (chance(50) ? 0 : duration()));
    }

    private Step inCallee() {
        if (draws(Effect.WRITE, 30)) {
            return client(chance(50) ? Effect.READ : Effect.WRITE, List.of());
        }
        if (chance(25)) {
            return block(Kind.TRANSACTION, some(3, this::sql));
        }
        return !safe && chance(10) ? socketWrite() : sql();
    }

    private Step transaction() {
        List<Step> body = new ArrayList<>(some(3, this::inTransaction));
        if (chance(15)) {
            // An optional query that comes first is the one that the starter is still free to cut.
            body.add(0, block(Kind.SWALLOW, List.of(read())));
        }
        if (chance(20)) {
            Step work = chance(30) && takeSecondConnection() ? newTransaction() : action();
            boolean joins = !readOnly && draws(Effect.JOINED_WRITE, 25);
            body.add(
                    0,
                    block(
                            Kind.AFTER_COMMIT,
                            joins ? List.of(client(Effect.JOINED_WRITE, List.of()), work) : List.of(work)));
        }
        if (!readOnly && chance(8) && takeSecondConnection()) {
            body.add(
                    0,
                    block(
                            Kind.AFTER_ROLLBACK,
                            List.of(draws(Effect.WRITE, 50) ? client(Effect.WRITE, List.of()) : audit())));
        }
        return block(Kind.TRANSACTION, body);
    }

    private Step inTransaction() {
        if (!readOnly && draws(Effect.JOINED_WRITE, 20)) {
            return client(Effect.JOINED_WRITE, List.of());
        }
        if (!readOnly && draws(Effect.LOCK, 5)) {
            return client(Effect.LOCK, List.of(action()));
        }
        if (draws(Effect.READ, 15)) {
            return action();
        }
        if (chance(6) && takeSecondConnection()) {
            return newTransaction();
        }
        if (!readOnly && chance(3) && takeSecondConnection()) {
            return guarded(List.of(action()), this::audit);
        }
        if (chance(6)) {
            return block(Kind.SWALLOW, List.of(action()));
        }
        return chance(60) ? sql() : action();
    }

    private Step inClientsTransaction() {
        if (chance(50)) {
            return sql();
        }
        Step read = client(Effect.READ, List.of());
        return chance(50) ? read : block(Kind.SWALLOW, List.of(read));
    }

    private Step newTransaction() {
        return block(Kind.NEW_TRANSACTION, some(2, this::sql));
    }

    /** Clean-up within a transaction needs one of its own, or it is rolled back with the failure. */
    private Step audit() {
        return block(Kind.NEW_TRANSACTION, List.of(leaf(Kind.INSERT, 0)));
    }

    private Step onConnection() {
        return chance(15) ? guarded(List.of(sql()), () -> leaf(Kind.INSERT, 0)) : action();
    }

    private Step session(Supplier<Step> inside) {
        return block(pick(Kind.LOCK, Kind.SETTING, Kind.SETTING_BY_QUERY, Kind.TEMPORARY_TABLE), some(2, inside));
    }

    /** The body is one step, so that a swallowed failure skips nothing else. */
    private Step swallow(Step step, Supplier<Step> cleanUp) {
        if (readOnly) {
            return block(Kind.SWALLOW, List.of(step));
        }
        Step body = chance(20) ? leaf(Kind.DECLINED_PAYMENT, duration()) : step;
        return new Step(++ids, Kind.SWALLOW, 0, List.of(body), chance(50) ? List.of(cleanUp.get()) : List.of());
    }

    private Step guarded(List<Step> body, Supplier<Step> cleanUp) {
        Kind kind = pick(Kind.CATCH_AND_RETHROW, Kind.FINALLY);
        return new Step(++ids, kind, 0, body, readOnly ? List.of() : List.of(cleanUp.get()));
    }

    private Step cleanUp() {
        if (draws(Effect.WRITE, 50)) {
            return client(Effect.WRITE, List.of());
        }
        return switch (random.nextInt(5)) {
            case 0 -> leaf(Kind.PAYMENT, 0);
            case 1 -> block(Kind.TRANSACTION, List.of(leaf(Kind.READ, 0), leaf(Kind.INSERT, 0)));
            case 2 -> block(Kind.CALL, List.of(leaf(Kind.INSERT, 0)));
            default -> leaf(Kind.INSERT, 0);
        };
    }

    private Step hop() {
        Kind kind = chance(unfollowedPercent)
                ? pick(Kind.VOID_ASYNC, Kind.RUN_ASYNC_JOINED, Kind.RUN_ASYNC_UNJOINED)
                : pick(Kind.EXECUTOR_JOINED, Kind.EXECUTOR_SUBMITTED, Kind.EXECUTOR_UNJOINED);
        boolean wasReadOnly = readOnly;
        // The starter guesses at nothing in a safe request, which may therefore write only on its own thread.
        readOnly |= safe;
        List<Step> task = some(2, () -> statement(false));
        readOnly = wasReadOnly;
        return new Step(++ids, kind, 0, task, chance(35) ? List.of(statement(true)) : List.of());
    }

    /** Quick, slow, or so far beyond a late step's allowance of 250 ms that it counts as stuck. */
    private int duration() {
        if (verySlowStepsLeft > 0 && millisLeft > 0 && chance(6)) {
            verySlowStepsLeft--;
            millisLeft = 0;
            return VERY_SLOW_MILLIS;
        }
        int draw = random.nextInt(100);
        int millis = draw < 45 ? 0 : draw < 77 ? 5 + random.nextInt(80) : 300 + random.nextInt(200);
        if (millis > millisLeft) {
            return 0;
        }
        millisLeft -= millis;
        return millis;
    }

    /** Takes no random number where there is no such operation, so that a seed's other handlers stay as they are. */
    private boolean draws(Effect effect, int percent) {
        return !having(effect).isEmpty() && chance(percent);
    }

    private Step client(Effect effect, List<Step> body) {
        List<? extends Operation> choice = having(effect);
        return new Step(++ids, Kind.CLIENT, duration(), body, List.of(), choice.get(random.nextInt(choice.size())));
    }

    private List<? extends Operation> having(Effect effect) {
        return operations.stream().filter(each -> each.effect() == effect).toList();
    }

    private boolean takeSecondConnection() {
        return secondConnectionsLeft-- > 0;
    }

    private Step leaf(Kind kind, int millis) {
        return new Step(++ids, kind, millis, List.of(), List.of());
    }

    private Step block(Kind kind, List<Step> body) {
        return new Step(++ids, kind, 0, body, List.of());
    }

    private List<Step> some(int most, Supplier<Step> step) {
        return Stream.generate(step).limit(1 + random.nextInt(most)).toList();
    }

    private Kind pick(Kind... kinds) {
        return kinds[random.nextInt(kinds.length)];
    }

    private boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }
}
