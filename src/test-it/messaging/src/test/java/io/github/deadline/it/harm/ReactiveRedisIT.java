package io.github.deadline.it.harm;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.spi.InboundScope;
import io.github.deadline.test.ReadBehaviours;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.redis.core.ReactiveStringRedisTemplate;
import org.springframework.session.ReactiveSessionRepository;
import org.springframework.session.Session;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.WebSession;
import reactor.core.publisher.Mono;

/** The reactive template: under {@code block()} for the shared behaviours, and in a WebFlux application. */
class ReactiveRedisIT extends ShopWrites implements ReadBehaviours {

    private static Twins webFlux;

    private final ReactiveStringRedisTemplate redis = shop.bean(ReactiveStringRedisTemplate.class);

    ReactiveRedisIT() {
        super(Technology.REDIS);
    }

    @RestController
    @RequestMapping("/{mode}")
    static class Counter {

        private final ReactiveStringRedisTemplate redis;

        Counter(ReactiveStringRedisTemplate redis) {
            this.redis = redis;
        }

        /** The commands are sent from another thread than the request's. */
        @RequestMapping("/members")
        Mono<Long> members(@RequestParam String id) {
            return redis.opsForSet().members(id).count().delaySubscription(Duration.ofMillis(1));
        }

        @GetMapping("/locked")
        Mono<String> locked(@RequestParam String id) {
            Mono<String> work = Mono.delay(Duration.ofMillis(2 * Caller.SHORT_MILLIS))
                    .then(redis.opsForValue().get(id))
                    .flatMap(owner -> Mono.error(new IllegalStateException("failed under " + owner)));
            return redis.opsForValue()
                    .setIfAbsent(id, "me")
                    .then(work)
                    .onErrorResume(failure -> redis.delete(id).thenReturn(failure.getMessage()));
        }

        @GetMapping("/visit")
        int visit(WebSession session) {
            return (Integer) session.getAttributes().merge("visits", 1, (before, one) -> (Integer) before + 1);
        }
    }

    @BeforeAll
    static void start() {
        Map<String, Object> settings = new HashMap<>(Running.shop().servers.settings());
        settings.put("spring.main.web-application-type", "reactive");
        settings.put("spring.main.lazy-initialization", true);
        webFlux = new Twins(setup -> settings, List.of(Counter.class)).warmedBy("/members?id=warm");
    }

    @AfterAll
    static void stop() {
        if (webFlux != null) {
            webFlux.close();
        }
    }

    @Override
    public void read(String key) {
        shop.redis.set("read " + key, key);
        assertThat(redis.opsForValue().get("read " + key).block()).isEqualTo(key);
    }

    @Override
    public void write(String key) {
        redis.opsForValue().set(key, "written").block();
    }

    @Test
    void aWriteThatFollowsAReadUnderBlockIsNoticed() {
        try (InboundScope request = shop.request(AMPLE)) {
            redis.hasKey(id)
                    .flatMap(found -> redis.opsForValue().set(id, "written"))
                    .block();

            assertThat(request.hasChangedNothing()).isFalse();
        }
    }

    @Test
    void aStalledReadEndsItsRequest() throws Exception {
        try (AutoCloseable stall = stall()) {
            assertThat(webFlux.caller(Setup.NO_GUESSES).start("POST", "/members?id=" + id))
                    .succeedsWithin(Duration.ofSeconds(8))
                    .satisfies(reply ->
                            assertThat(reply.header("Deadline-Exceeded")).isIn("redis", "arrival"));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "DEFAULTS"})
    void aLockThatIsReleasedInOnErrorResumeDoesNotStayHeld(Setup setup) {
        Reply reply = webFlux.caller(setup).admitted("GET", "/locked?id=" + id);

        // A pause of the machine can stop the request before it takes the lock.
        reply.assertAnsweredOrExpired(setup);
        assertThat(reply.status() == 200 ? reply.body() : reply.header("Deadline-Effects"))
                .isIn("failed under me", "none");
        assertThat(isWritten(id)).isFalse();
    }

    @Test
    void aSessionIsKept() {
        Caller caller = webFlux.caller(Setup.DEFAULTS).patient();
        String cookie = caller.get("/visit").header("Set-Cookie").split(";")[0];

        assertThat(caller.get("/visit", "Cookie", cookie).body()).isEqualTo("2");
    }

    @Test
    void aSessionsSaveIsNeverRefusedAndIsNoEffect() throws InterruptedException {
        ReactiveSessionRepository<?> sessions =
                webFlux.context(Setup.DEFAULTS).getBean(ReactiveSessionRepository.class);
        try (InboundScope request = shop.lateRequest()) {
            String saved = save(sessions);

            assertThat(isWritten("spring:session:sessions:" + saved)).isTrue();
            assertThat(request.hasChangedNothing()).isTrue();
        }
    }

    private static <S extends Session> String save(ReactiveSessionRepository<S> sessions) {
        S session = sessions.createSession().block();
        sessions.save(session).block();
        sessions.save(session).block();
        return session.getId();
    }
}
