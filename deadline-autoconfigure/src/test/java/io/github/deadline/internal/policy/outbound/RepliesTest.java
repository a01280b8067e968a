package io.github.deadline.internal.policy.outbound;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.internal.budget.Writes.Outcome;
import java.net.SocketTimeoutException;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RepliesTest {

    @ParameterizedTest
    @CsvSource({
        "400, , , DISCARDED",
        "400, Deadline-Expired-Reason, external, UNKNOWN",
        "429, X-YaTaxi-Deadline-Expired, 1, UNKNOWN",
        "422, Deadline-Exceeded, sql, UNKNOWN",
        "408, , , UNKNOWN",
        "498, , , UNKNOWN",
        "499, , , UNKNOWN",
        "409, Deadline-Retry, no, UNKNOWN"
    })
    void a4xxThatIsNoRejectionLeavesTheOutcomeUnknown(int status, String header, String value, Outcome outcome) {
        assertThat(Replies.outcome(status, name -> name.equals(header) ? value : null))
                .isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({", , true", "Retry-After, 1, true", "Idempotent-Replayed, true, false", "Deadline-Retry, no, false"})
    void a409MeansInFlightUnlessItIsFinal(String header, String value, boolean inFlight) {
        assertThat(Replies.isInFlight(409, name -> name.equals(header) ? value : null))
                .isEqualTo(inFlight);
    }

    @Test
    void aTimeoutAfterConnectingLeavesTheOutcomeUnknown() {
        assertThat(Replies.outcome(new SocketTimeoutException("Read timed out")))
                .isEqualTo(Outcome.UNKNOWN);
        assertThat(Replies.outcome(new HttpTimeoutException("request timed out")))
                .isEqualTo(Outcome.UNKNOWN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"EEE, dd MMM uuuu HH:mm:ss 'GMT'", "EEEE, dd-MMM-uu HH:mm:ss 'GMT'", "EEE MMM ppd HH:mm:ss uuuu"
            })
    void retryAfterIsReadInEachFormOfADate(String form) {
        for (int day : new int[] {6, 16}) {
            ZonedDateTime date = ZonedDateTime.now(ZoneOffset.UTC).plusMonths(1).withDayOfMonth(day);
            long millis = Duration.between(Instant.now(), date).toMillis();

            assertThat(Replies.retryAfterMillis(
                            DateTimeFormatter.ofPattern(form, Locale.US).format(date)))
                    .isBetween(millis - 60_000, millis);
        }
    }

    @Test
    void aTwoDigitYearOfTheLastCenturyAsksForNoWait() {
        assertThat(Replies.retryAfterMillis("Sunday, 06-Nov-94 08:49:37 GMT")).isZero();
    }
}
