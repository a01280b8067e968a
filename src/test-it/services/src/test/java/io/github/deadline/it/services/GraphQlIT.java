package io.github.deadline.it.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class GraphQlIT {

    @BeforeAll
    static void warm() {
        for (Shops shop : Shops.values()) {
            send(shop, "{ run(steps: 'sql') }", Shops.AMPLE_MILLIS);
            send(shop, "mutation { change(steps: 'sql,insert') }", Shops.AMPLE_MILLIS);
        }
    }

    /** An unsafe request that has paused out of the starter's sight would be left to finish. */
    @Test
    void aQueryIsCutAsASafeRequestAndEachFieldGetsATypedError(CapturedOutput log) {
        Job job = Job.taking(Job.STUCK);

        String reply = send(
                Shops.STARTER, "{ a: run(steps: 'pause,sql:" + job + "') b: run(steps: 'sql') }", Shops.SHORT_MILLIS);

        assertThat(classifications(reply)).containsExactly("DEADLINE_EXCEEDED", "DEADLINE_EXCEEDED");
        Shops.STARTER.awaitNoSql(job);
        assertThat(log.getAll()).doesNotContain("Unresolved");
        await().pollDelay(Duration.ZERO).until(() -> requests("degraded") > 0);
    }

    @Test
    void aMutationThatHasWrittenFinishes() {
        for (Shops shop : Shops.values()) {
            Job job = Job.taking(Job.SLOW);
            String reply = send(
                    shop,
                    "mutation { a: change(steps: 'insert:" + job + "') b: change(steps: 'sql:" + job + ",insert:" + job
                            + "') }",
                    Shops.SHORT_MILLIS);

            assertThat(reply).doesNotContain("errors");
            assertThat(shop.rows(job)).isEqualTo(2);
        }
    }

    /** On a busy machine a guess can let it finish, which is as whole. */
    @Test
    void aMutationThatWasStoppedRunsNoneOfItsLaterFields() {
        for (int tries = 1; ; tries++) {
            Job job = Job.taking(2_000);
            String reply = send(
                    Shops.STARTER,
                    "mutation { a: change(steps: 'sql:" + job + "') b: change(steps: 'insert:" + job + "') }",
                    Shops.SHORT_MILLIS);
            if (reply.contains("errors")) {
                assertThat(classifications(reply)).containsExactly("DEADLINE_EXCEEDED", "DEADLINE_EXCEEDED");
                assertThat(Shops.STARTER.rows(job)).isZero();
                return;
            }
            assertThat(tries).as("never stopped").isLessThan(Shops.TRIES);
        }
    }

    private static double requests(String outcome) {
        MeterRegistry meters = Shops.STARTER.context().getBean(MeterRegistry.class);
        return meters.find("deadline.requests").tags("route", "POST /graphql", "outcome", outcome).counters().stream()
                .mapToDouble(counter -> counter.count())
                .sum();
    }

    private static List<String> classifications(String reply) {
        return JsonPath.read(reply, "$.errors[*].extensions.classification");
    }

    private static String send(Shops shop, String document, int budget) {
        String body = "{\"query\":\"" + document.replace("'", "\\\"") + "\"}";
        return Behaviours.admitted(() -> shop.start("POST", "/graphql", budget, body))
                .body();
    }
}
