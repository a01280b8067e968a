package io.github.deadline.benchmarks.startup;

import java.lang.management.ManagementFactory;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** Starts on Tomcat with all that the class path brings, prints what that took, and halts. */
@SpringBootApplication
public class StartingApp {

    public static void main(String[] args) {
        long start = System.nanoTime();
        new SpringApplicationBuilder(StartingApp.class)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "spring.main.banner-mode=off",
                        "logging.level.root=off",
                        "management.endpoints.web.exposure.include=health,deadline,poolwait,retryamplification")
                .run(args);
        long elapsed = System.nanoTime() - start;
        System.out.println(elapsed / 1_000_000 + " "
                + ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1_000_000 + " "
                + ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount());
        Runtime.getRuntime().halt(0);
    }
}
