package io.github.deadline.internal.integration.tomcat;

import io.github.deadline.internal.policy.inbound.QueueStamps;
import io.github.deadline.internal.time.Clock;
import jakarta.servlet.ServletException;
import java.io.IOException;
import org.apache.catalina.AccessLog;
import org.apache.catalina.Container;
import org.apache.catalina.Lifecycle;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.AbstractProtocol;

/**
 * Has each request stamped as it joins Tomcat's queue. Tomcat's own start time leaves that wait out.
 *
 * <p>A task that has finished one request goes on to read the connection's next, which may have been sent only just
 * now and must not inherit the wait. The valve is an {@link AccessLog} because that is told of every request's end,
 * also of an asynchronous one that completes without passing the valves again.
 */
public final class ArrivalValve extends ValveBase implements AccessLog {

    private final QueueStamps stamps;

    public ArrivalValve(Clock clock) {
        super(true);
        this.stamps = new QueueStamps(clock);
    }

    @Override
    protected void initInternal() throws LifecycleException {
        super.initInternal();
        for (Connector connector : Container.getService(getContainer()).findConnectors()) {
            connector.addLifecycleListener(event -> {
                if (Lifecycle.BEFORE_START_EVENT.equals(event.getType())
                        && connector.getProtocolHandler() instanceof AbstractProtocol<?> protocol) {
                    StampingExecutors.install(protocol, stamps);
                }
            });
        }
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        getNext().invoke(request, response);
    }

    @Override
    public void log(Request request, Response response, long time) {
        QueueStamps.clear();
    }

    @Override
    public void setRequestAttributesEnabled(boolean enabled) {}

    @Override
    public boolean getRequestAttributesEnabled() {
        return false;
    }
}
