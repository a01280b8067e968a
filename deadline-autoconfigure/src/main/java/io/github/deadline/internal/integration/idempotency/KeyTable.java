package io.github.deadline.internal.integration.idempotency;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.deadline.properties.IdempotencyProperties;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The table's statements, on one connection in auto-commit. Each is atomic, and none holds a lock beyond itself. */
final class KeyTable {

    private static final String RUNNING = "RUNNING";
    private static final int MOST_TRIES = 10;
    private static final int PURGE_BATCH = 500;

    /**
     * Begins the first line of the headers column, which holds the digest of the caller's clues. A release that knows
     * no clues sets this very header after the stored ones, so it can share the table and never sends the digest.
     */
    private static final String CLUES = "Idempotent-Replayed: caller ";

    /** The clues of a guard row, which match no caller's. */
    private static final String GUARD = "elsewhere";

    /** Another request was quicker: a duplicate key, a deadlock or serialisation failure, H2's concurrent update. */
    private static final Set<String> LOST_RACE = Set.of("23505", "40001", "90131");

    private final Connection connection;
    private final Dialect dialect;
    private final String now;
    private final IdempotencyProperties settings;

    /**
     * One request's hold on a key.
     *
     * @param guardId a second row, which holds the key against the same caller with renewed credentials
     * @param clues the digest of the caller's {@link Caller#clues()}
     * @param fence tells this hold from any later one, once the key has been freed or has expired
     */
    record Claim(String id, @Nullable String guardId, String clues, String fingerprint, long fence) {}

    /**
     * What an earlier request left under a key. It has no answer until it has finished.
     *
     * @param clues null if the row was written by a release that kept none
     */
    record Earlier(
            @Nullable String clues,
            String fingerprint,
            boolean leased,
            @Nullable Answer answer) {}

    KeyTable(Connection connection, IdempotencyProperties settings) throws SQLException {
        this.connection = connection;
        this.dialect = Dialect.of(connection);
        this.now = dialect.now();
        this.settings = settings;
    }

    /** Takes the key, or returns what holds it. */
    Optional<Earlier> claim(Claim claim) throws SQLException {
        Optional<Earlier> earlier = claimRow(claim);
        if (earlier.isPresent() || claim.guardId() == null) {
            return earlier;
        }
        if (claimRow(new Claim(claim.guardId(), null, GUARD, claim.fingerprint(), claim.fence()))
                .isEmpty()) {
            return Optional.empty();
        }
        free(claim);
        return Optional.of(new Earlier(GUARD, claim.fingerprint(), false, null));
    }

    private Optional<Earlier> claimRow(Claim claim) throws SQLException {
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            if (insert(claim)) {
                return Optional.empty();
            }
            Earlier earlier = find(claim.id());
            if (earlier != null) {
                return Optional.of(earlier);
            }
            // The row has just been freed, or is past its retention.
            deleteExpired(List.of(claim.id()));
            backOff(tries);
        }
        throw new SQLTransientException("The key changed hands " + MOST_TRIES + " times while it was being claimed");
    }

    /** Stores the answer, also after the lease has ended: nobody else can have run the request. */
    void complete(Claim claim, Answer answer) throws SQLException {
        insist(
                "UPDATE deadline_idempotency SET state = ?, status = ?, headers = ?, body = ?, expires_at = " + now
                        + " + ? WHERE id = ? AND fence = ?",
                answer.kind().name(),
                answer.status(),
                headers(claim, answer.headers()),
                answer.body(),
                settings.retention().toMillis(),
                claim.id(),
                claim.fence());
    }

    /** Says at once that no answer will come. */
    void endLease(Claim claim) throws SQLException {
        insist("UPDATE deadline_idempotency SET lease_until = 0 WHERE id = ? AND fence = ?", claim.id(), claim.fence());
    }

    void free(Claim claim) throws SQLException {
        insist(
                "DELETE FROM deadline_idempotency WHERE id IN (?, ?) AND fence = ?",
                claim.id(),
                Objects.requireNonNullElse(claim.guardId(), claim.id()),
                claim.fence());
    }

    /** Deletes some rows that are past their retention, by primary key so as to lock no gaps. Says if more are due. */
    boolean purge() throws SQLException {
        List<String> ids = new ArrayList<>();
        String sql = "SELECT id FROM deadline_idempotency WHERE expires_at <= " + now + " LIMIT " + PURGE_BATCH;
        try (PreparedStatement select = connection.prepareStatement(sql);
                ResultSet rows = select.executeQuery()) {
            while (rows.next()) {
                ids.add(rows.getString(1));
            }
        }
        if (!ids.isEmpty()) {
            deleteExpired(ids);
        }
        return ids.size() == PURGE_BATCH;
    }

    private boolean insert(Claim claim) throws SQLException {
        return race(
                dialect.insertIfAbsent(
                        "INTO deadline_idempotency (id, fingerprint, fence, state, headers, lease_until, expires_at)"
                                + " VALUES (?, ?, ?, ?, ?, " + now + " + ?, " + now + " + ?)"),
                claim.id(),
                claim.fingerprint(),
                claim.fence(),
                RUNNING,
                headers(claim, ""),
                settings.lease().toMillis(),
                settings.retention().toMillis());
    }

    private @Nullable Earlier find(String id) throws SQLException {
        String sql = "SELECT fingerprint, state, status, headers, body, lease_until > " + now
                + " AS leased FROM deadline_idempotency WHERE id = ? AND expires_at > " + now;
        try (PreparedStatement select = connection.prepareStatement(sql)) {
            select.setString(1, id);
            try (ResultSet row = select.executeQuery()) {
                return row.next() ? earlier(row) : null;
            }
        } catch (SQLException failure) {
            if (isLostRace(failure)) {
                return null;
            }
            throw failure;
        }
    }

    private static byte[] headers(Claim claim, String ofAnswer) {
        return (CLUES + claim.clues() + "\n" + ofAnswer).getBytes(UTF_8);
    }

    private static Earlier earlier(ResultSet row) throws SQLException {
        byte[] stored = row.getBytes("headers");
        String headers = stored == null ? "" : new String(stored, UTF_8);
        String clues = null;
        if (headers.startsWith(CLUES)) {
            int end = headers.indexOf('\n');
            clues = headers.substring(CLUES.length(), end);
            headers = headers.substring(end + 1);
        }
        String state = row.getString("state");
        Answer answer = state.equals(RUNNING)
                ? null
                : new Answer(Answer.Kind.valueOf(state), row.getInt("status"), headers, row.getBytes("body"));
        return new Earlier(clues, row.getString("fingerprint"), row.getBoolean("leased"), answer);
    }

    private void deleteExpired(List<String> ids) throws SQLException {
        String marks = String.join(", ", Collections.nCopies(ids.size(), "?"));
        race("DELETE FROM deadline_idempotency WHERE id IN (" + marks + ") AND expires_at <= " + now, ids.toArray());
    }

    /** Whether a statement that others may be running too changed a row. */
    private boolean race(String sql, Object... values) throws SQLException {
        try {
            return update(sql, values) > 0;
        } catch (SQLException failure) {
            if (isLostRace(failure)) {
                return false;
            }
            throw failure;
        }
    }

    /** Under serialisable isolation, even a statement on one's own rows can lose to the claims of others. */
    private void insist(String sql, Object... values) throws SQLException {
        for (int tries = 1; ; tries++) {
            try {
                update(sql, values);
                return;
            } catch (SQLException failure) {
                if (tries == MOST_TRIES || !isLostRace(failure)) {
                    throw failure;
                }
            }
            backOff(tries);
        }
    }

    /** PostgreSQL refuses every try at once for as long as the rival is committing, so the pauses double. */
    private static void backOff(int tries) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos((1L << tries) - 1));
    }

    private static boolean isLostRace(SQLException failure) {
        return failure.getSQLState() != null && LOST_RACE.contains(failure.getSQLState());
    }

    private int update(String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int index = 0; index < values.length; index++) {
                statement.setObject(index + 1, values[index]);
            }
            return statement.executeUpdate();
        }
    }
}
