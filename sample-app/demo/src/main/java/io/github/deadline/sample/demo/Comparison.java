package io.github.deadline.sample.demo;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Runs each scenario on every contender in turn, and prints the figures side by side. */
public final class Comparison<T> {

    private static final String LABEL = "  %-44s";
    private static final String CELL = "%14s";

    private final List<Map.Entry<String, T>> contenders;

    public Comparison(List<Map.Entry<String, T>> contenders) {
        this.contenders = contenders;
    }

    /** Each column's heading is printed as its run begins, which shows the progress. */
    public void run(String title, Function<T, Map<Figure, Double>> scenario) {
        System.out.printf("%n%s%n" + LABEL, title, "");
        List<Map<Figure, Double>> columns = new ArrayList<>();
        Set<Figure> rows = EnumSet.noneOf(Figure.class);
        for (Map.Entry<String, T> contender : contenders) {
            System.out.printf(CELL, contender.getKey()).flush();
            Map<Figure, Double> figures = scenario.apply(contender.getValue());
            columns.add(figures);
            rows.addAll(figures.keySet());
        }
        System.out.println();
        for (Figure row : rows) {
            System.out.printf(LABEL, row.label());
            for (Map<Figure, Double> column : columns) {
                Double value = column.get(row);
                System.out.printf(CELL, value == null ? "" : row.format(value));
            }
            System.out.println();
        }
    }
}
