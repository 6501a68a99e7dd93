package dev.hideseek.benchmarks;

/** Each measure against its target. */
final class Targets {
  private final Table table = new Table("measure", "measured", "target", "");
  private boolean allMet = true;

  void atLeast(String measure, double value, double target) {
    add(measure, value, "at least", target, value >= target);
  }

  void atMost(String measure, double value, double target) {
    add(measure, value, "at most", target, value <= target);
  }

  boolean allMet() {
    return allMet;
  }

  void print() {
    table.print();
  }

  private void add(String measure, double value, String bound, double target, boolean met) {
    allMet &= met;
    table.add(
        measure,
        Samples.format(value),
        bound + " " + Samples.format(target),
        met ? "met" : "**missed**");
  }
}
