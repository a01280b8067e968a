package io.github.deadline.sample.demo;

import com.jayway.jsonpath.JsonPath;
import io.github.deadline.fixtures.Prometheus;
import io.github.deadline.sample.demo.rig.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.yaml.snakeyaml.Yaml;

/** The project's alerts on a real Prometheus, with their minutes of patience cut down to one short window. */
final class Alerts implements AutoCloseable {

    private static final Path RULES = Path.of(System.getProperty("sample.home"), "../docs/monitoring/alerts.yml");

    private final Map<String, String> conditions = new TreeMap<>();
    private final Prometheus prometheus;

    Alerts(Path folder, Service service, Duration window) throws IOException, InterruptedException {
        Object rules = new Yaml().load(Files.readString(RULES));
        for (Map<String, String> rule : JsonPath.<List<Map<String, String>>>read(rules, "$.groups[*].rules[*]")) {
            conditions.put(
                    rule.get("alert").replaceFirst("^Deadline", ""),
                    rule.get("expr").replaceAll("\\[\\d+m]", "[" + window.toSeconds() + "s]"));
        }
        prometheus = new Prometheus(folder, Map.of(service.toString(), service.actuator("prometheus")));
    }

    /** The names, without their common prefix, of the alerts whose conditions hold now. */
    List<String> firing() throws IOException {
        List<String> names = new ArrayList<>();
        for (Map.Entry<String, String> alert : conditions.entrySet()) {
            if (!JsonPath.<List<?>>read(prometheus.query(alert.getValue()), "$.data.result")
                    .isEmpty()) {
                names.add(alert.getKey());
            }
        }
        return names;
    }

    @Override
    public void close() {
        prometheus.close();
    }
}
