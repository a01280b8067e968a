package io.github.deadline.internal.integration.tomcat;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.autoconfigure.boot3.Boot3TomcatAutoConfiguration;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.policy.inbound.QueueStamps;
import io.github.deadline.internal.support.instrument.Switches;
import io.github.deadline.testing.FakeClock;
import io.github.deadline.testing.TestBudgets;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.AbstractProtocol;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.web.embedded.EmbeddedWebServerFactoryCustomizerAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.ServletWebServerFactoryAutoConfiguration;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.web.embedded.tomcat.TomcatProtocolHandlerCustomizer;
import org.springframework.boot.web.embedded.tomcat.TomcatWebServer;
import org.springframework.boot.web.servlet.context.AnnotationConfigServletWebServerApplicationContext;
import org.springframework.boot.web.servlet.context.ServletWebServerApplicationContext;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.function.ThrowingConsumer;

/** A real Tomcat with one thread, on a fake clock, so that each request's charge is exact. */
class TomcatQueueTests {

    private static final Duration WAIT = Duration.ofMillis(500);

    private final FakeClock clock = new FakeClock();
    private final BlockingQueue<Seen> seen = new LinkedBlockingQueue<>();
    private final Semaphore hold = new Semaphore(0);
    private final CompletableFuture<AsyncContext> suspended = new CompletableFuture<>();

    private final WebApplicationContextRunner app = new WebApplicationContextRunner(
                    AnnotationConfigServletWebServerApplicationContext::new)
            .withConfiguration(AutoConfigurations.of(
                    ServletWebServerFactoryAutoConfiguration.class,
                    EmbeddedWebServerFactoryCustomizerAutoConfiguration.class))
            .withBean(DeadlineAutoConfiguration.RUNTIME, BudgetRuntime.class, () -> TestBudgets.runtime(clock))
            .withUserConfiguration(Boot3TomcatAutoConfiguration.class)
            .withBean(Switches.class)
            .withBean(Probe.class, Probe::new)
            .withPropertyValues(
                    "server.port=0",
                    "server.address=127.0.0.1",
                    "server.http2.enabled=true",
                    "server.tomcat.threads.max=1",
                    "server.tomcat.threads.min-spare=1");

    private ServletWebServerApplicationContext context;

    @BeforeAll
    static void logThroughLogback() {
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
    }

    @Test
    void chargesTheWaitForAThread() {
        run(app, socket -> {
            try (Socket other = occupyTheThread()) {
                get(socket, "/queued");
                releaseAfterWait();
                assertThat(next().charged()).isEqualTo(WAIT);
            }
        });
    }

    @Test
    void doesNotChargeTheIdleTimeOfAKeptConnection() {
        run(app, socket -> {
            get(socket, "/first");
            next();
            await().until(() -> pool().getActiveCount() == 0);
            clock.advance(WAIT);
            get(socket, "/second");
            assertThat(next().charged()).isZero();
        });
    }

    @Test
    void doesNotChargeARequestForTheOneBeforeItOnItsConnection() {
        run(app, socket -> {
            get(socket, "/hold");
            next();
            clock.advance(WAIT);
            get(socket, "/pipelined");
            hold.release();
            assertThat(next().charged()).isZero();
        });
    }

    @Test
    void doesNotChargeARequestForTheQueuedCompletionOfTheOneBeforeIt() {
        run(app, socket -> {
            get(socket, "/async");
            next();
            try (Socket other = occupyTheThread()) {
                suspended.get().complete();
                await().until(() -> pool().getQueue().size() == 1);
                clock.advance(WAIT);
                get(socket, "/pipelined");
                hold.release();
                assertThat(next().charged()).isZero();
            }
        });
    }

    @Test
    void chargesEachHttp2StreamItsOwnWait() {
        run(app, socket -> {
            ByteArrayOutputStream frames = new ByteArrayOutputStream();
            frames.write("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".getBytes(US_ASCII));
            frames.write(new byte[] {0, 0, 0, 4, 0, 0, 0, 0, 0});
            frames.write(headersFrame(1, "/hold"));
            frames.write(headersFrame(3, "/queued"));
            socket.getOutputStream().write(frames.toByteArray());
            assertThat(next().charged()).isZero();
            releaseAfterWait();
            assertThat(next().charged()).isEqualTo(WAIT);
        });
    }

    @Test
    void keepsThreadSettingsMetricsAndResizing() {
        var tuned = app.withPropertyValues(
                "server.tomcat.threads.max=7",
                "server.tomcat.threads.min-spare=3",
                "server.tomcat.threads.max-queue-capacity=11");
        run(tuned, socket -> {
            get(socket, "/hold");
            assertThat(next().thread().getName()).matches("http-nio-.*-exec-\\d");
            assertThat(pool().getQueue().remainingCapacity()).isEqualTo(11);
            // The figures behind the tomcat.threads meters. Tomcat's MBeans are off for good once any test starts it.
            var protocol = (AbstractProtocol<?>) connector().getProtocolHandler();
            assertThat(ReflectionTestUtils.getField(protocol, "endpoint"))
                    .extracting("maxThreads", "currentThreadCount", "currentThreadsBusy")
                    .containsExactly(7, 3, 1);
            protocol.setMaxThreads(9);
            assertThat(pool().getMaximumPoolSize()).isEqualTo(9);
            hold.release();
        });
    }

    @Test
    void finishesARunningRequestAtShutdownAndThenEndsItsThreads() {
        run(app.withPropertyValues("server.shutdown=graceful"), socket -> {
            get(socket, "/hold");
            next();
            ThreadPoolExecutor pool = pool();
            AbstractProtocol<?> protocol = (AbstractProtocol<?>) connector().getProtocolHandler();
            var closed = CompletableFuture.runAsync(context::close);
            await().until(protocol::isPaused);
            hold.release();
            assertThat(socket.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 200");
            closed.get(30, SECONDS);
            assertThat(pool.isTerminated()).isTrue();
        });
    }

    @Test
    void stillChargesAfterTheConnectorRestarts() {
        run(app, unused -> {
            connector().stop();
            connector().start();
            try (Socket other = occupyTheThread();
                    Socket socket = connect()) {
                get(socket, "/queued");
                releaseAfterWait();
                assertThat(next().charged()).isEqualTo(WAIT);
            }
        });
    }

    @Test
    void leavesTheApplicationsOwnExecutorAlone() {
        Executor own = task -> new Thread(task).start();
        TomcatProtocolHandlerCustomizer<?> customizer = protocol -> protocol.setExecutor(own);
        run(app.withBean(TomcatProtocolHandlerCustomizer.class, () -> customizer), socket -> {
            get(socket, "/plain");
            assertThat(next().stamped()).isFalse();
            assertThat(connector().getProtocolHandler().getExecutor()).isSameAs(own);
        });
    }

    private void run(WebApplicationContextRunner runner, ThrowingConsumer<Socket> test) {
        runner.run(started -> {
            context = started.getSourceApplicationContext(ServletWebServerApplicationContext.class);
            try (Socket socket = connect()) {
                test.acceptWithException(socket);
            } finally {
                hold.release();
            }
        });
    }

    private Socket occupyTheThread() throws Exception {
        Socket socket = connect();
        get(socket, "/hold");
        next();
        return socket;
    }

    private void releaseAfterWait() {
        await().until(() -> !pool().getQueue().isEmpty());
        clock.advance(WAIT);
        hold.release();
    }

    private Seen next() throws InterruptedException {
        Seen request = seen.poll(30, SECONDS);
        assertThat(request).as("the next request").isNotNull();
        return request;
    }

    private Connector connector() {
        return ((TomcatWebServer) context.getWebServer()).getTomcat().getConnector();
    }

    private ThreadPoolExecutor pool() {
        return (ThreadPoolExecutor) connector().getProtocolHandler().getExecutor();
    }

    private Socket connect() throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), connector().getLocalPort());
        socket.setTcpNoDelay(true);
        return socket;
    }

    private static void get(Socket socket, String path) throws IOException {
        socket.getOutputStream().write(("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(US_ASCII));
    }

    /** A whole GET: method and scheme from HPACK's static table, then the path and the authority as literals. */
    private static byte[] headersFrame(int stream, String path) throws IOException {
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        frame.write(new byte[] {0, 0, (byte) (7 + path.length()), 1, 5, 0, 0, 0, (byte) stream});
        frame.write(new byte[] {(byte) 0x82, (byte) 0x86, 4, (byte) path.length()});
        frame.write(path.getBytes(US_ASCII));
        frame.write(new byte[] {1, 1, 'h'});
        return frame.toByteArray();
    }

    private record Seen(boolean stamped, Duration charged, Thread thread) {}

    private final class Probe extends HttpServlet {

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            Long arrival = QueueStamps.current();
            Duration charged = Duration.ofNanos(arrival == null ? 0 : clock.nanoTime() - arrival);
            seen.add(new Seen(arrival != null, charged, Thread.currentThread()));
            if (request.getRequestURI().equals("/hold")) {
                hold.acquireUninterruptibly();
                // Boot's graceful shutdown waits for the servlet alone, not for a reply that Tomcat has yet to send.
                response.setContentLength(0);
                response.flushBuffer();
            } else if (request.getRequestURI().equals("/async")) {
                suspended.complete(request.startAsync());
            }
        }
    }
}
