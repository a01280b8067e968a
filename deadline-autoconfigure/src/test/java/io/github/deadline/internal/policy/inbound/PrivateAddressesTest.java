package io.github.deadline.internal.policy.inbound;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PrivateAddressesTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "127.0.0.1",
                " 10.1.2.3 ",
                "10.1.2.3:8080",
                "172.16.0.1",
                "172.31.255.255",
                "192.168.0.1",
                "169.254.1.1",
                "100.64.0.1",
                "::1",
                "0:0:0:0:0:0:0:1",
                "[::1]",
                "[fd12::1]:443",
                "FC00::1",
                "fe80::1%nosuchlink",
                "::ffff:10.0.0.1"
            })
    void loopbackAndPrivateAddressesAreInside(String node) {
        assertThat(PrivateAddresses.contain(node)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "203.0.113.7",
                "172.15.0.1",
                "172.32.0.1",
                "100.128.0.1",
                "0.0.0.0",
                "2001:db8::1",
                "[2001:db8::1]:80",
                "::ffff:203.0.113.7",
                "::",
                "",
                "unknown",
                "_hidden",
                "localhost",
                "localhost:80",
                "10.0.0.1.example",
                "10.1",
                "10.0.0.256",
                "10.0.0.0001",
                "fd::zz",
                ":::",
                "fd00:1"
            })
    void publicAddressesNamesAndNonsenseAreOutside(String node) {
        assertThat(PrivateAddresses.contain(node)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            X-Forwarded-For | 10.0.0.1, fd00::2                        | true
            X-Forwarded-For | 10.0.0.1, 203.0.113.7, 10.0.0.2          | false
            Forwarded       | for=10.0.0.1;proto=https, For="[::1]:80" | true
            Forwarded       | host=shop.example;by=203.0.113.1         | true
            Forwarded       | for=10.0.0.1, FOR="[2001:db8::1]"        | false
            Forwarded       | for=10.0.0.1;x=", for=203.0.113.7        | false
            Forwarded       | for=unknown                              | false
            """)
    void everyForwardedAddressMustBeInside(String header, String value, boolean inside) {
        assertThat(PrivateAddresses.forwardedOnly(Map.of(header, value)::get)).isEqualTo(inside);
    }

    @Property(seed = "1", tries = 2000)
    void anAddressGetsTheSameVerdictAsTextAndAsBytes(@ForAll @IntRange(max = 255) int first, @ForAll long rest)
            throws UnknownHostException {
        byte[] v4 =
                ByteBuffer.allocate(4).putInt((int) rest).put(0, (byte) first).array();
        byte[] v6 = ByteBuffer.allocate(16)
                .putLong(rest)
                .putLong(rest)
                .put(0, (byte) first)
                .array();

        for (byte[] bytes : new byte[][] {v4, v6}) {
            InetAddress address = InetAddress.getByAddress(bytes);
            assertThat(PrivateAddresses.contain(address.getHostAddress())).isEqualTo(PrivateAddresses.contain(address));
        }
    }

    @Property(seed = "2", tries = 2000)
    void nothingThatACallerSendsHidesThePublicAddressThatAProxyAppends(
            @ForAll @Chars({'f', 'o', 'r', '=', '"', '\\', ';', ',', '1', '0', '.', ':', '[', ']', '%'}) String sent) {
        assertThat(PrivateAddresses.forwardedOnly(Map.of("Forwarded", sent + ", for=203.0.113.7")::get))
                .isFalse();
        assertThat(PrivateAddresses.forwardedOnly(Map.of("X-Forwarded-For", sent + ", 203.0.113.7")::get))
                .isFalse();
    }
}
