package io.github.deadline.internal.support.instrument;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.junit.jupiter.api.Test;

class PreloadingTest {

    @Test
    void eachNameRunsOnceInTheBackgroundWhateverFailedBefore() {
        assumeTrue(Preloading.isUseful());
        List<String> ran = new CopyOnWriteArrayList<>();
        CompletableFuture<Thread> last = new CompletableFuture<>();

        Preloading.start("failing", () -> {
            throw new NoClassDefFoundError();
        });
        Preloading.start("repeated", () -> ran.add("first"));
        Preloading.start("repeated", () -> ran.add("second"));
        Preloading.start("last", () -> last.complete(Thread.currentThread()));

        assertThat(last).succeedsWithin(Duration.ofSeconds(30)).matches(Thread::isDaemon);
        assertThat(ran).containsExactly("first");
    }

    @Test
    void aProxyHasTheClassThatWasGeneratedAhead() {
        Class<?> ahead = BeanProxies.classFor(HikariDataSource.class, Proceeding.class);

        try (HikariDataSource pool = new HikariDataSource()) {
            assertThat(BeanProxies.of(pool, new Proceeding())).isExactlyInstanceOf(ahead);
        }
    }

    private static final class Proceeding implements MethodInterceptor {

        @Override
        public Object invoke(MethodInvocation call) throws Throwable {
            return call.proceed();
        }
    }
}
