package io.github.deadline.benchmarks.overload;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The published pages. Each scenario's table sits between two markers, so a run replaces only what it measured. */
final class Report {

    private static final Path CHART = Path.of("docs/benchmarks/overload.svg");
    private static final Pattern GOODPUT = Pattern.compile("(?m)^\\| ([^|]+) \\| ([\\d.]+)% ");

    private Report() {}

    static void publish(String name, String scenario, String table) throws IOException {
        Path file = Path.of("docs/benchmarks/" + name + ".md");
        String page = Files.readString(file);
        Matcher old = section(scenario).matcher(page);
        String section = "<!-- %s -->\n%s<!-- end -->".formatted(scenario, table);
        String updated =
                old.find() ? old.replaceFirst(Matcher.quoteReplacement(section)) : page + "\n" + section + "\n";
        Files.writeString(file, updated);
        if (name.equals("overload")) {
            Files.writeString(CHART, Chart.draw(column -> goodputs(updated, column)));
        }
    }

    private static Map<String, Double> goodputs(String page, String scenario) {
        Map<String, Double> byPeer = new LinkedHashMap<>();
        section(scenario)
                .matcher(page)
                .results()
                .flatMap(table -> GOODPUT.matcher(table.group()).results())
                .forEach(row -> byPeer.put(row.group(1), Double.valueOf(row.group(2))));
        return byPeer;
    }

    private static Pattern section(String scenario) {
        return Pattern.compile("(?s)<!-- " + Pattern.quote(scenario) + " -->.*?<!-- end -->");
    }
}
