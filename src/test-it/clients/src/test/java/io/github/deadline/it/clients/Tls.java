package io.github.deadline.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundleKey;
import org.springframework.boot.ssl.SslStoreBundle;

/** A certificate made for this run, so a call succeeds only if the client's own TLS settings were kept. */
final class Tls {

    private static final String PASSWORD = "test-only";

    static final SslBundle BUNDLE = generate();

    private Tls() {}

    private static SslBundle generate() {
        try {
            Path file = Files.createTempDirectory("deadline-tls").resolve("loopback.p12");
            List<String> command = new ArrayList<>();
            command.add(
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
            command.addAll(
                    List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=loopback", "-ext", "san=ip:127.0.0.1"));
            command.addAll(List.of("-storepass", PASSWORD, "-keystore", file.toString()));
            assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
            KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
            Files.delete(file);
            Files.delete(file.getParent());
            return SslBundle.of(SslStoreBundle.of(store, PASSWORD, store), SslBundleKey.of(PASSWORD));
        } catch (IOException | GeneralSecurityException | InterruptedException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
