package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.deadline.DeadlineScope;
import io.github.deadline.Deadlines;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.mail.MailSendException;

class MailIT extends ShopWrites {

    MailIT() {
        super(Technology.MAIL);
    }

    @Test
    void aSpentScopeOfTheApplicationsOwnRefusesAMailWithTheUsualException() {
        try (DeadlineScope scope = Deadlines.within(Duration.ZERO)) {
            assertThatExceptionOfType(MailSendException.class)
                    .isThrownBy(() -> write(id))
                    .matches(Deadlines::isExceeded);
        }

        assertThat(isWritten(id)).isFalse();
    }
}
