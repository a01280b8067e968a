package io.github.deadline.internal.policy.inbound;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.time.Clock;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorPagesTest {

    private final ErrorPages pages = new ErrorPages(BudgetRuntime.withDefaults(Clock.system(), new Events() {}));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8 | true
            application/json;q=0.9, text/html                               | true
            text/html, application/problem+json                             | false
            text/html;q=0                                                   | false
            text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2            | false
            */*                                                             | false
                                                                            | false
            """)
    void onlyACallerThatPrefersHtmlGetsAPage(String accept, boolean wanted) {
        assertThat(ErrorPages.areWantedBy(accept)).isEqualTo(wanted);
    }

    @Test
    void aSurgeOfRefusalsRendersOnlyAFewPagesAtOnce() {
        Reply refusal = new Reply(503, "", "", Map.of(), Map.of(), true);
        Reply expiry = new Reply(504, "", "", Map.of(), Map.of(), false);

        assertThat(Stream.generate(() -> pages.begin(refusal)).limit(100).filter(Objects::nonNull))
                .hasSize(8);
        assertThat(pages.begin(expiry).isEnforced()).isTrue();
        pages.end(expiry);
        assertThat(pages.begin(refusal)).isNull();
        pages.end(refusal);
        assertThat(pages.begin(refusal)).isNotNull();
    }
}
