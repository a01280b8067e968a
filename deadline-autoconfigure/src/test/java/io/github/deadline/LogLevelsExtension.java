package io.github.deadline;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.slf4j.LoggerFactory;

/** An application's log levels outlive it, and would silence the tests that read the log afterwards. */
public class LogLevelsExtension implements BeforeAllCallback, AfterAllCallback {

    private static final Namespace LEVELS = Namespace.create(LogLevelsExtension.class);

    @Override
    public void beforeAll(ExtensionContext context) {
        Map<String, Level> levels = new HashMap<>();
        loggers().getLoggerList().forEach(logger -> levels.put(logger.getName(), logger.getLevel()));
        Runnable restore =
                () -> loggers().getLoggerList().forEach(logger -> logger.setLevel(levels.get(logger.getName())));
        context.getStore(LEVELS).put(context.getUniqueId(), restore);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        context.getStore(LEVELS).get(context.getUniqueId(), Runnable.class).run();
    }

    private static LoggerContext loggers() {
        return (LoggerContext) LoggerFactory.getILoggerFactory();
    }
}
