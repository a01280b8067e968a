package io.github.deadline.benchmarks.overload;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Draws goodput as a grid of bars: a row for each peer, and a column for each headline scenario. */
final class Chart {

    private record Column(String scenario, String title, String detail) {}

    private static final List<Column> COLUMNS = List.of(
            new Column("surge-6.8x-1s", "Surge", "6.8x the limit"),
            new Column("three-borrows", "Three queries", "3x the limit"),
            new Column("mixed", "Mixed costs", "3x the limit"),
            new Column("slow-database", "Slow database", "4x slower, 2% stuck"),
            new Column("bursts", "Bursts", "0.7x on average"));

    private static final String FRAME = """
            <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %1$d %2$d" role="img"
              font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">
            <title>Goodput of each limiter in five workloads</title>
            <rect width="100%%" height="100%%" rx="6" fill="#fff"/>""";

    private static final int LEFT = 150;
    private static final int TOP = 104;
    private static final int COLUMN = 150;
    private static final int BAR = 100;
    private static final int ROW = 28;

    private final StringBuilder svg = new StringBuilder();

    private Chart() {}

    /** {@code goodputs} gives a scenario's percentages by the peers' labels. */
    static String draw(Function<String, Map<String, Double>> goodputs) {
        Chart chart = new Chart();
        List<Peer> peers = Peer.global();
        chart.add(FRAME, LEFT + COLUMNS.size() * COLUMN + 8, TOP + peers.size() * ROW + 10);
        chart.text(
                16,
                28,
                "font-size=\"16\" font-weight=\"600\"",
                "Answers in time, as a share of what the pool could serve");
        chart.text(
                16,
                47,
                "fill=\"#59636e\"",
                "PostgreSQL, open-loop load. Other limiters are tuned for the surge; the starter has its defaults.");
        for (int row = 0; row < peers.size(); row++) {
            chart.text(16, TOP + row * ROW + 14, weight(peers.get(row)), peers.get(row).label);
        }
        for (int index = 0; index < COLUMNS.size(); index++) {
            Column column = COLUMNS.get(index);
            int x = LEFT + index * COLUMN;
            chart.text(x, TOP - 26, "font-weight=\"600\"", column.title());
            chart.text(x, TOP - 10, "font-size=\"11\" fill=\"#59636e\"", column.detail());
            Map<String, Double> measured = goodputs.apply(column.scenario());
            for (int row = 0; row < peers.size(); row++) {
                Double percent = measured.get(peers.get(row).label);
                if (percent != null) {
                    chart.bar(x, TOP + row * ROW, peers.get(row), percent);
                }
            }
        }
        return chart.svg + "</svg>\n";
    }

    private void bar(int x, int y, Peer peer, double percent) {
        String rect = "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"19\" fill=\"%s\"/>";
        add(rect, x, y, (double) BAR, "#eff2f5");
        add(rect, x, y, BAR * Math.min(percent, 100) / 100, peer == Peer.STARTER ? "#1a7f37" : "#8c959f");
        text(x + BAR + 5, y + 14, weight(peer), Math.round(percent) + "%");
    }

    private static String weight(Peer peer) {
        return peer == Peer.STARTER ? "font-weight=\"600\"" : "font-weight=\"400\"";
    }

    private void text(int x, int y, String style, String text) {
        add("<text x=\"%d\" y=\"%d\" %s>%s</text>", x, y, style, text);
    }

    private void add(String pattern, Object... values) {
        svg.append(String.format(Locale.ROOT, pattern, values)).append('\n');
    }
}
