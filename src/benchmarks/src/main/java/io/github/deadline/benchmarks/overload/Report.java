package io.github.deadline.benchmarks.overload;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The published pages. A scenario has one row, which begins with its name, has a cell for each peer in the table's
 * header, and ends with the notes on the starter. A run replaces only the rows that it measured.
 */
final class Report {

    private static final Path CHART = Path.of("docs/benchmarks/overload.svg");

    private final List<String> lines;

    private Report(List<String> lines) {
        this.lines = new ArrayList<>(lines);
    }

    static void publish(Scenario scenario, List<Score> scores) throws IOException {
        Path file = Path.of("docs/benchmarks/" + scenario.page + ".md");
        Report page = new Report(Files.readAllLines(file));
        page.fill(scenario.name, scores);
        Files.write(file, page.lines);
        if (scenario.page.equals("overload")) {
            Files.writeString(CHART, Chart.draw(page::goodputs));
        }
    }

    private void fill(String scenario, List<Score> scores) {
        int row = rowOf(scenario);
        List<String> header = headerAbove(row);
        List<String> cells = cells(row);
        for (Score score : scores) {
            cells.set(header.indexOf(score.peer().label), score.cell());
            if (score.peer() == Peer.STARTER) {
                cells.set(cells.size() - 1, score.remarks());
            }
        }
        lines.set(row, "| " + String.join(" | ", cells) + " |");
    }

    private Map<String, Double> goodputs(String scenario) {
        int row = rowOf(scenario);
        List<String> header = headerAbove(row);
        List<String> cells = cells(row);
        Map<String, Double> byPeer = new HashMap<>();
        for (int column = 1; column < cells.size() - 1; column++) {
            String cell = cells.get(column);
            if (cell.contains("%")) {
                byPeer.put(header.get(column), Double.valueOf(cell.substring(0, cell.indexOf('%'))));
            }
        }
        return byPeer;
    }

    private int rowOf(String scenario) {
        return IntStream.range(0, lines.size())
                .filter(line -> lines.get(line).startsWith("| `" + scenario + "`"))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("The page has no row for " + scenario));
    }

    private List<String> headerAbove(int row) {
        int line = row;
        while (lines.get(line - 1).startsWith("|")) {
            line--;
        }
        return cells(line);
    }

    private List<String> cells(int line) {
        return new ArrayList<>(Stream.of(lines.get(line).substring(1).split("\\|"))
                .map(String::strip)
                .toList());
    }
}
