package dev.hideseek.benchmarks;

/** Each measure against its target. */
final class Targets {
  private final Table table = new Table("measure", "measured", "target", "");
  private boolean allMet = true;

  void atLeast(String measure, double value, double target) {
    add(measure, Samples.format(value), "at least", target, value >= target);
  }

  void atLeast(String measure, Samples values, double target) {
    add(measure, values, "at least", target, values.median() >= target);
  }

  void atMost(String measure, double value, double target) {
    add(measure, Samples.format(value), "at most", target, value <= target);
  }

  void atMost(String measure, Samples values, double target) {
    add(measure, values, "at most", target, values.median() <= target);
  }

  boolean allMet() {
    return allMet;
  }

  void print() {
    table.print();
  }

  private void add(String measure, Object value, String bound, double target, boolean met) {
    allMet &= met;
    table.add(measure, value, bound + " " + Samples.format(target), met ? "met" : "**missed**");
  }
}
