package dev.hideseek.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;

/** One figure for each contender and round. */
final class Figures {
  private final Map<String, Samples> byName = new LinkedHashMap<>();

  void add(String name, double value) {
    byName.computeIfAbsent(name, first -> new Samples()).add(value);
  }

  Samples of(String name) {
    return requireNonNull(byName.get(name));
  }

  /** Returns the ratio within each round, which holds far stiller than the figures do. */
  Samples ratio(String name, String other) {
    return of(name).over(of(other));
  }

  Map<String, Samples> all() {
    return byName;
  }

  void print(String title, String unit) {
    Table table = new Table(title, unit);
    byName.forEach(table::add);
    table.print();
  }
}
