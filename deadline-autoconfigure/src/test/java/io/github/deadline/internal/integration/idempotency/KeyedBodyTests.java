package io.github.deadline.internal.integration.idempotency;

import static io.github.deadline.internal.integration.idempotency.OrdersApp.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.TestDatabase;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.mock.web.DelegatingServletInputStream;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** A key changes nothing in how a body can be read, under the default limits. */
class KeyedBodyTests {

    private static ConfigurableApplicationContext app;

    private final String key = UUID.randomUUID().toString();

    @BeforeAll
    static void startApp() {
        app = OrdersApp.on(TestDatabase.create(Engine.H2)).sources(Bodies.class).run();
    }

    @AfterAll
    static void stopApp() {
        app.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/orders", "/raw"})
    void anInterceptorCanReadABodyThatAFilterMadeRereadable(String path) {
        var request = OrdersApp.post(app, path, key, "ticket").header("X-Signed", "own type");
        var first = send(request);

        assertThat(first.statusCode()).isBetween(200, 201);
        assertThat(first.headers().firstValue("X-Read")).hasValue("ticket");
        assertThat(first.body()).matches("(ticket|caf.) \\d+");
        assertThat(send(request).body()).isEqualTo(first.body());
    }

    @Test
    void aRereadableFormIsReadTwiceAndParsed() {
        var reply = send(OrdersApp.post(app, "/form?row=2", key, "seat=1")
                .header("X-Signed", "any type")
                .setHeader("Content-Type", "application/x-www-form-urlencoded"));

        assertThat(reply.headers().firstValue("X-Read")).hasValue("seat=1");
        assertThat(reply.body()).endsWith(" 1 2 seat=1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/sum", "/sum-later"})
    void aLargeBodyArrivesWholeAndIsComparedToItsLastByte(String path) throws IOException {
        byte[] body = new byte[2 << 20];
        new Random(1).nextBytes(body);

        assertThat(send(post(path, body)).body()).isEqualTo(sum(new ByteArrayInputStream(body)));
        assertThat(send(post(path, body)).headers().firstValue("Idempotent-Replayed"))
                .isPresent();
        body[body.length - 1]++;
        assertThat(send(post(path, body)).body()).contains("payload-differs");
    }

    @Test
    void aLargeBodyIsNotHeldInMemory() throws IOException {
        byte[] body = new byte[60 << 20];
        send(post("/sum", new byte[1]).setHeader("Idempotency-Key", "warm-up"));

        assertThat(send(post("/sum", body)).body()).isEqualTo(sum(new ByteArrayInputStream(body)));
        assertThat(app.getBean(Bodies.class).allocated.get()).isBetween(1L, 20L << 20);
    }

    @Test
    void aFormOverTheContainersLimitIsNotParsed() {
        var form =
                post("/form", new byte[(2 << 20) + 1]).setHeader("Content-Type", "application/x-www-form-urlencoded");

        assertThat(send(form).body()).contains("payload-too-large");
    }

    private HttpRequest.Builder post(String path, byte[] body) {
        return OrdersApp.post(app, path, key, "").POST(BodyPublishers.ofByteArray(body));
    }

    private static String sum(InputStream body) throws IOException {
        var checked = new CheckedInputStream(body, new CRC32());
        return checked.transferTo(OutputStream.nullOutputStream()) + " "
                + checked.getChecksum().getValue();
    }

    @RestController
    static class Bodies implements WebMvcConfigurer, HandlerInterceptor {

        private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

        /** What the latest request's thread allocated from before the starter read its body until its handler had. */
        final AtomicLong allocated = new AtomicLong();

        @PostMapping("/sum")
        String sumNow(HttpServletRequest request) throws IOException {
            String sum = sum(request.getInputStream());
            allocated.set(THREADS.getCurrentThreadAllocatedBytes() - (Long) request.getAttribute("allocated"));
            return sum;
        }

        @PostMapping("/sum-later")
        Callable<String> sumLater(InputStream body) {
            return () -> {
                Thread.sleep(100);
                return sum(body);
            };
        }

        @Bean
        Filter rereading() {
            return (request, response, chain) -> {
                HttpServletRequest http = (HttpServletRequest) request;
                http.setAttribute("allocated", THREADS.getCurrentThreadAllocatedBytes());
                chain.doFilter(http.getHeader("X-Signed") == null ? http : new Rereadable(http), response);
            };
        }

        @Override
        public void addInterceptors(InterceptorRegistry registry) {
            registry.addInterceptor(this);
        }

        @Override
        public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
                throws IOException {
            String signed = request.getHeader("X-Signed");
            if (signed != null) {
                InputStream body =
                        signed.equals("own type") ? ((Rereadable) request).getInputStream() : request.getInputStream();
                response.setHeader("X-Read", new String(body.readAllBytes(), UTF_8));
            }
            return true;
        }
    }

    private static final class Rereadable extends HttpServletRequestWrapper {

        private final byte[] body;

        Rereadable(HttpServletRequest request) throws IOException {
            super(request);
            body = request.getInputStream().readAllBytes();
        }

        @Override
        public ServletInputStream getInputStream() {
            return new DelegatingServletInputStream(new ByteArrayInputStream(body));
        }

        @Override
        public BufferedReader getReader() {
            return new BufferedReader(new InputStreamReader(getInputStream(), UTF_8));
        }
    }
}
