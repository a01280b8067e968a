package io.github.deadline.differential;

import java.util.List;
import java.util.Map;

/** What one deployment has besides its database and vendors. */
public interface Backends {

    Map<String, Object> settings();

    /** They give the application its cache manager, and its {@link Clients} if it has any. */
    List<Class<?>> beans();

    /** The marks on these servers, each as often as it was written. The application has been closed by then. */
    List<Integer> marks();
}
