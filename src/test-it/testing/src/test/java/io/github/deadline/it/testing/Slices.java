package io.github.deadline.it.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.springframework.test.web.client.match.MockRestRequestMatchers.anything;
import static org.springframework.test.web.client.match.MockRestRequestMatchers.header;
import static org.springframework.test.web.client.response.MockRestResponseCreators.withSuccess;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import io.github.deadline.Deadlines;
import io.github.deadline.test.TestBudget;
import io.github.deadline.test.WithFakeClock;
import jakarta.persistence.EntityManager;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.web.client.MockRestServiceServer;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.transaction.annotation.Transactional;

/** Each slice as an application already has it, and then with the starter added. */
final class Slices {

    private Slices() {}

    abstract static class Web {

        @Autowired
        MockMvc mvc;

        @Test
        void passesUntouched() throws Exception {
            mvc.perform(get("/seats")).andExpect(status().isOk());
        }
    }

    abstract static class WebWithDeadlines extends Web {

        @Test
        void answersAnExpiredRequest() throws Exception {
            mvc.perform(get("/seats").header("Deadline-Remaining-Ms", "0")).andExpect(status().isGatewayTimeout());
        }
    }

    /** Spring looks for the slice's transaction on the class that declares the test. */
    @Transactional
    abstract static class Jpa {

        @Autowired
        EntityManager entities;

        @Test
        void passesUntouched() {
            entities.persist(new Shop.Seat());
            assertThat(entities.createQuery("from Seat").getResultList()).hasSize(1);
        }
    }

    abstract static class JpaWithDeadlines extends Jpa {

        @Test
        @TestBudget("0")
        void refusesAQueryWithNoTimeLeft() {
            assertThatException()
                    .isThrownBy(() -> entities.createQuery("from Seat").getResultList())
                    .matches(Deadlines::isExceeded);
        }
    }

    abstract static class Client {

        @Autowired
        Prices prices;

        @Autowired
        MockRestServiceServer server;

        @Test
        void passesUntouched() {
            server.expect(anything()).andRespond(withSuccess().body("9"));
            assertThat(prices.price()).isEqualTo("9");
        }
    }

    @WithFakeClock
    abstract static class ClientWithDeadlines extends Client {

        @Test
        @TestBudget("200ms")
        void forwardsTheBudgetLessTheReserve() {
            server.expect(header("Deadline-Remaining-Ms", "195")).andRespond(withSuccess());
            prices.price();
            server.verify();
        }
    }
}
