package com.example.fax;

import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Integrations;
import io.github.deadline.spi.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Puts every {@link Fax} bean under the budget. */
public final class FaxIntegration implements BeanPostProcessor {

    private final Integration fax;

    public FaxIntegration(Integrations integrations) {
        this.fax = integrations.named("fax");
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof Fax client && fax.covers(name)) {
            return (Fax) (line, command) -> exchange(client, line, command);
        }
        return bean;
    }

    private String exchange(Fax client, Socket line, String command) throws IOException {
        try (Wait wait = command.equals("STATUS") ? fax.read("fax-gateway") : fax.write("fax-gateway")) {
            wait.onExpiry(() -> hangUp(line));
            try {
                String reply = client.exchange(line, command);
                if (reply.equals("REFUSED")) {
                    wait.rejected();
                } else {
                    wait.succeeded();
                }
                return reply;
            } catch (IOException failure) {
                throw wait.failed(failure).map(IOException::new).orElse(failure);
            }
        }
    }

    private static void hangUp(Socket line) {
        try {
            line.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
