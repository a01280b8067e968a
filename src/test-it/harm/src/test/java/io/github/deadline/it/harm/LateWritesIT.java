package io.github.deadline.it.harm;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.deadline.fixtures.Engine;
import io.github.deadline.fixtures.Nginx;
import jakarta.servlet.http.HttpSession;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ScriptUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** A write is not lost because it comes after the deadline. */
class LateWritesIT {

    @Configuration(proxyBeanMethods = false)
    static class Pools {

        @Bean(defaultCandidate = false)
        HikariDataSource credits(Environment environment) {
            return Apps.single(new HikariDataSource(), environment);
        }
    }

    @RestController
    @RequestMapping("/{route}")
    static class Bank {

        private final Journal journal;
        private final JdbcTemplate jdbc;
        private final JdbcTemplate credits;

        Bank(Journal journal, JdbcTemplate jdbc, @Qualifier("credits") DataSource credits) {
            this.journal = journal;
            this.jdbc = jdbc;
            this.credits = new JdbcTemplate(credits);
        }

        @PostMapping("/transfer")
        void transfer(String id) {
            journal.add(id, "debit");
            jdbc.queryForList("select id from account where id = ? for update", id);
            journal.add(id, "credit");
        }

        @PostMapping("/transfer-between-pools")
        void transferBetweenPools(String id) {
            journal.add(id, "debit");
            credits.update("insert into entry (id, step) values (?, 'credit')", id);
        }

        @RequestMapping("/audited")
        void audited(String id) {
            try {
                journal.read(2);
            } finally {
                journal.add(id, "audit");
            }
        }

        @PostMapping("/upload")
        void upload(String id, @RequestBody String document) {
            journal.add(id, document);
        }

        @PostMapping("/pin")
        ResponseEntity<String> pin(String id, String guess) throws InterruptedException {
            String pin = jdbc.queryForObject("select '1234'", String.class);
            // A password hash takes about this long.
            Thread.sleep(300);
            if (guess.equals(pin)) {
                return ResponseEntity.ok("welcome");
            }
            journal.add(id, "wrong guess");
            return ResponseEntity.status(403).body("wrong");
        }

        @RequestMapping("/remember")
        String remember(String id, HttpSession session) throws InterruptedException {
            session.setAttribute("basket", id);
            Thread.sleep(800);
            return "remembered";
        }

        @GetMapping("/recall")
        String recall(HttpSession session) {
            return String.valueOf(session.getAttribute("basket"));
        }
    }

    private static final Duration LONG_WAIT = Duration.ofSeconds(3);

    private static Ledger ledger;
    private static Twins app;

    @BeforeAll
    static void start() throws Exception {
        ledger = new Ledger(Engine.POSTGRESQL);
        ledger.database().execute("create table account (id text primary key)");
        try (Connection connection = ledger.database().connect()) {
            ScriptUtils.executeSqlScript(
                    connection, new ClassPathResource("org/springframework/session/jdbc/schema-postgresql.sql"));
        }
        app = Apps.over(ledger)
                .pool(16)
                .with(Apps.Library.SESSION)
                .set("spring.session.jdbc.cleanup-cron", "-")
                .start(Pools.class, Bank.class)
                .warmedBy("/transfer-between-pools?id=warm");
    }

    @AfterAll
    static void stop() throws Exception {
        app.close();
        ledger.close();
    }

    @ParameterizedTest
    @EnumSource
    void aCreditWaitsForARowLockAfterItsDebit(Setup setup) throws Exception {
        Ledger.Exchange transfer = id -> {
            ledger.database().execute("insert into account values ('" + id + "')");
            return Obstacle.locking(ledger.database(), "select id from account where id = '" + id + "' for update")
                    .delay(app.caller(setup), "/transfer?id=" + id, LONG_WAIT);
        };
        ledger.assertFinishes(setup, transfer, "debit", "credit");
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "DEFAULTS"})
    void aCreditWaitsForAPoolAfterItsDebit(Setup setup) throws Exception {
        DataSource credits = app.context(setup).getBean("credits", DataSource.class);
        Ledger.Exchange transfer = id ->
                Obstacle.draining(credits, 1).delay(app.caller(setup), "/transfer-between-pools?id=" + id, LONG_WAIT);
        ledger.assertFinishes(setup, transfer, "debit", "credit");
    }

    @ParameterizedTest
    @CsvSource({"STOCK, GET, 200", "DEFAULTS, GET, 504", "STOCK, POST, 200", "NO_GUESSES, POST, 504"})
    void anAuditRowIsWrittenInFinally(Setup setup, String method, int status) {
        String id = Ledger.newId();
        Reply reply = app.caller(setup).admitted(method, "/audited?id=" + id);

        assertThat(ledger.steps(id)).as("%s", reply).containsExactly("audit");
        assertThat(reply.status()).isEqualTo(status);
        assertThat(reply.header("Deadline-Effects")).isEqualTo(status == 504 ? "possible" : "");
    }

    @ParameterizedTest
    @EnumSource
    void aSlowUploadIsStored(Setup setup) throws Exception {
        ledger.assertFinishes(setup, id -> upload(app.caller(setup), id, "scan"), "scan");
    }

    @ParameterizedTest
    @EnumSource
    void aHeaderThatAProxyPassesOnHidesNoWrongGuess(Setup setup, @TempDir Path folder) throws Exception {
        try (Nginx nginx = new Nginx(folder, "proxy_pass " + app.origin(setup) + ";")) {
            Caller guesser = new Caller("http://127.0.0.1:" + nginx.port() + setup.prefix(), 200);
            String id = Ledger.newId();
            for (int guess = 0; guess < 5; guess++) {
                assertThat(guesser.admitted("POST", "/pin?id=" + id + "&guess=" + guess)
                                .status())
                        .isEqualTo(403);
            }
            assertThat(ledger.steps(id)).hasSize(5);
        }
    }

    @ParameterizedTest
    @CsvSource({"STOCK, GET", "DEFAULTS, GET", "STOCK, POST", "DEFAULTS, POST", "NO_GUESSES, POST"})
    void aLateHandlerKeepsItsAnswerAndItsSession(Setup setup, String method) {
        String id = Ledger.newId();
        Reply reply = app.caller(setup).admitted(method, "/remember?id=" + id);

        assertThat(reply.body()).isEqualTo("remembered");
        assertThat(reply.status()).isEqualTo(200);
        String cookie = reply.header("Set-Cookie").split(";", 2)[0];
        assertThat(app.caller(setup).patient().get("/recall", "Cookie", cookie).body())
                .isEqualTo(id);
    }

    private static Reply upload(Caller caller, String id, String document) throws Exception {
        URI address = URI.create(caller.address());
        try (Socket socket = new Socket(address.getHost(), address.getPort())) {
            socket.setSoTimeout(30_000);
            OutputStream output = socket.getOutputStream();
            String head = String.join(
                    "\r\n",
                    "POST " + address.getPath() + "/upload?id=" + id + " HTTP/1.0",
                    "Deadline-Remaining-Ms: " + caller.budgetMillis(),
                    "Content-Type: text/plain",
                    "Content-Length: " + document.length());
            output.write((head + "\r\n\r\n").getBytes(US_ASCII));
            for (byte each : document.getBytes(US_ASCII)) {
                Thread.sleep(300);
                output.write(each);
            }
            String reply = new String(socket.getInputStream().readAllBytes(), US_ASCII);
            return new Reply(Integer.parseInt(reply.split(" ", 3)[1]), reply, Map.of());
        }
    }
}
