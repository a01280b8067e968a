package io.github.deadline.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.it.clients.Callee.Endpoint;
import io.netty.buffer.ByteBuf;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Mono;

/** Runs alone, because it keeps the processors busy. */
@Isolated
class LargeUploadIT {

    private static final long LENGTH = 500L << 20;

    /** All blocking clients share the code that hands an upload on, so one on each transport shows it. */
    static List<Client> clients() {
        return Matrix.all().stream()
                .filter(client -> client.callee() == Callee.PLAIN)
                .filter(client -> client.is("RestClient") || client.is("WebClient, Reactor"))
                .toList();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("clients")
    @Timeout(100)
    void anUploadLargerThanTheHeapStreams(Client client) {
        Endpoint counting = Callee.PLAIN.that((request, response) -> request.receive()
                .map(ByteBuf::readableBytes)
                .reduce(0L, Long::sum)
                .flatMap(length ->
                        response.sendString(Mono.just(length.toString())).then()));

        String received = Budgets.within(Budgets.AMPLE, () -> client.post(counting.uri(), new Zeros(LENGTH)));

        assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(128L << 20);
        assertThat(received).isEqualTo(Long.toString(LENGTH));
        assertThat(counting.lastVisit().budgets()).hasSize(1);
    }
}
