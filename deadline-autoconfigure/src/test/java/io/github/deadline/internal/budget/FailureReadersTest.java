package io.github.deadline.internal.budget;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.internal.integration.client.RestFailureReader;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpStatus;
import org.springframework.web.client.HttpServerErrorException;

class FailureReadersTest {

    @Test
    void everyReaderLoadsWithoutItsLibrary() throws Exception {
        URL[] ownClasses = {locationOf(FailureReaders.class), locationOf(RestFailureReader.class)};

        try (URLClassLoader bare = new URLClassLoader(ownClasses, ClassLoader.getPlatformClassLoader())) {
            Method of = bare.loadClass(FailureReaders.class.getName()).getMethod("of", Throwable.class);

            assertThat(of.invoke(null, new IllegalStateException())).isNull();
            assertThat(of.invoke(null, new HttpServerErrorException(HttpStatus.GATEWAY_TIMEOUT))
                            .getClass()
                            .getName())
                    .isEqualTo(RestFailureReader.class.getName());
        }
    }

    private static URL locationOf(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }
}
