package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.Deadlines;
import io.github.deadline.fixtures.TcpProxy;
import io.github.deadline.spi.InboundScope;
import io.github.deadline.spi.Integrations;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.opentest4j.TestAbortedException;
import org.springframework.context.ConfigurableApplicationContext;

/** The servers and the shop's twins, which all test classes share. */
final class Running {

    /** A start that has failed is not tried again for each test.*/
    private static final FutureTask<Running> START = new FutureTask<>(Running::new);

    final Servers servers = new Servers();
    final Twins twins = new Twins(setup -> servers.settings(), List.of(Shop.class, Quotes.class));
    final RedisCommands<String, String> redis = servers.connectToRedis().sync();

    private Running() throws Exception {
        for (Technology technology : Technology.values()) {
            for (Setup setup : List.of(Setup.STOCK, Setup.DEFAULTS)) {
                String id = Ledger.newId();
                Reply reply = twins.caller(setup).patient().post("/order?over=" + technology + "&id=" + id);
                assertThat(reply.status()).as("%s", reply).isEqualTo(200);
                awaitWritten(technology, id);
            }
        }
    }

    static Running shop() {
        START.run();
        try {
            return START.get();
        } catch (ExecutionException | InterruptedException e) {
            throw e.getCause() instanceof TestAbortedException skipped ? skipped : new IllegalStateException(e);
        }
    }

    ConfigurableApplicationContext application() {
        return twins.context(Setup.DEFAULTS);
    }

    <T> T bean(Class<T> type) {
        return application().getBean(type);
    }

    /** A safe request on the calling thread. */
    InboundScope request(int budgetMillis) {
        Map<String, String> headers = Map.of("Deadline-Remaining-Ms", Integer.toString(budgetMillis));
        for (int tries = 1; ; tries++) {
            try {
                return bean(Integrations.class).named("test").receive("test", true, headers::get);
            } catch (DeadlineExceededException spent) {
                // A pause of the machine can use a short budget up before the request has begun.
                if (tries == 5) {
                    throw spent;
                }
            }
        }
    }

    /** The same, once its deadline has passed. */
    InboundScope lateRequest() throws InterruptedException {
        InboundScope request = request(200);
        while (!Deadlines.current().orElseThrow().isExpired()) {
            Thread.sleep(10);
        }
        return request;
    }

    AutoCloseable stall(Technology technology) {
        TcpProxy link = servers.link(technology);
        link.silence();
        return link::restore;
    }

    boolean isWritten(Technology technology, String id) {
        return technology == Technology.REDIS ? redis.exists(id) == 1 : Inbox.has(id);
    }

    void awaitWritten(Technology technology, String id) {
        await().dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(60))
                .until(() -> isWritten(technology, id));
    }
}
