package io.github.deadline.internal.integration.aws;

import io.github.deadline.spi.Integration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkClient;

/**
 * Leads the interceptor, which the SDK makes, to an application. It names no type of Spring's, since the SDK loads it
 * wherever the jar is.
 */
final class RunningApplications {

    /** Newest first. Where there are several, a call still runs under the budget of its thread. */
    private static final List<Application> RUNNING = new CopyOnWriteArrayList<>();

    private RunningApplications() {}

    /** One application's integration, and the client beans that it leaves out. */
    record Application(Integration aws, List<SdkClient> excluded) {}

    static Runnable add(Application application) {
        RUNNING.add(0, application);
        return () -> RUNNING.remove(application);
    }

    /** The integration for a client's calls, or null if they are left alone. */
    static @Nullable Integration covering(@Nullable SdkClient client) {
        Integration newest = null;
        for (Application application : RUNNING) {
            if (application.excluded().contains(client)) {
                return null;
            }
            newest = newest == null ? application.aws() : newest;
        }
        return newest;
    }
}
