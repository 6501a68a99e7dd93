package dev.hideseek.tools.internal.load;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/**
 * Finds the highest rate that passes: doubles until one fails, then halves the gap to within 10%.
 */
public final class MaxRateSearch {
  private static final double PRECISION = 1.1;
  private static final int MOST_HALVINGS = 6;

  private MaxRateSearch() {}

  /**
   * Returns the report of the highest rate that passed; or of a fault, which ends the search; or of
   * the lowest rate tried, if none passed. Each run drains before the next starts.
   */
  public static LoadReport find(long firstRate, LongFunction<LoadReport> runAt) {
    List<LoadReport.Step> steps = new ArrayList<>();
    LoadReport best = null;
    long passed = 0;
    long failed = 0;
    for (long rate = firstRate; ; rate = failed == 0 ? 2 * rate : (passed + failed) / 2) {
      LoadReport report = runAt.apply(rate);
      // Cold JVMs can fail the first run, which would then cap the whole search.
      if (steps.isEmpty()
          && !List.of(LoadReport.PASS, LoadReport.FAULT).contains(report.verdict())) {
        report = runAt.apply(rate);
      }
      steps.add(new LoadReport.Step(rate, report.verdict(), report.latencyMillis().p99()));
      if (report.verdict().equals(LoadReport.FAULT)) {
        return report.withSteps(steps);
      }
      if (report.verdict().equals(LoadReport.PASS)) {
        best = report;
        passed = rate;
      } else {
        failed = rate;
      }
      boolean narrow = failed > 0 && (failed - passed <= 1 || failed <= passed * PRECISION);
      if (narrow || (best == null && steps.size() > MOST_HALVINGS)) {
        return requireNonNullElse(best, report).withSteps(steps);
      }
    }
  }
}
