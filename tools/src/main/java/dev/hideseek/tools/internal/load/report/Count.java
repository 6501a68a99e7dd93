package dev.hideseek.tools.internal.load.report;

import dev.hideseek.tools.internal.load.LoadReport;
import java.util.ArrayList;
import java.util.List;

/** One of a run's counts, for the summary and the page alike. */
public record Count(String name, long value, boolean mustBeZero) {
  /** Leaves out the counts that this run cannot have. */
  public static List<Count> allOf(LoadReport report) {
    List<Count> counts = new ArrayList<>();
    counts.add(new Count("sent", report.sent(), false));
    counts.add(new Count("answered", report.answered(), false));
    if (report.rejected() > 0) {
      counts.add(new Count("rejected", report.rejected(), false));
    }
    if (report.verdict().equals(LoadReport.INTERRUPTED)) {
      counts.add(new Count("in flight", report.inFlight(), false));
    }
    counts.add(new Count("unsent", report.unsent(), true));
    counts.add(new Count("lost", report.lost(), true));
    counts.add(new Count("duplicates", report.duplicates(), !report.allowDuplicates()));
    counts.add(new Count("wrong", report.wrong(), true));
    if (report.keys() > 0) {
      counts.add(new Count("out of order", report.outOfOrder(), true));
    }
    return counts;
  }

  boolean isFault() {
    return mustBeZero && value > 0;
  }
}
