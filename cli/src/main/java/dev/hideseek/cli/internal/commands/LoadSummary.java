package dev.hideseek.cli.internal.commands;

import dev.hideseek.cli.internal.process.Terminal;
import dev.hideseek.tools.internal.load.LoadReport;
import java.util.Locale;

/** What a load test tells a person as it runs, and at its end. */
final class LoadSummary {
  private LoadSummary() {}

  static void print(LoadReport.Second second) {
    LoadReport.Latency latency = second.latencyMillis();
    Terminal.note(
        String.format(
                Locale.ROOT,
                "%4d s  sent %,9d  answered %,9d",
                second.second(),
                second.sent(),
                second.answered())
            + (second.answered() == 0
                ? ""
                : String.format(
                    Locale.ROOT, "  p50 %,7.1f ms  p99 %,7.1f ms", latency.p50(), latency.p99())));
  }

  static void print(LoadReport report) {
    LoadReport.Latency latency = report.latencyMillis();
    Terminal.note(
        String.format(
            Locale.ROOT,
            "Sent %,d, answered %,d: unsent %,d, lost %,d, duplicates %,d, wrong %,d",
            report.sent(),
            report.answered(),
            report.unsent(),
            report.lost(),
            report.duplicates(),
            report.wrong()));
    if (report.answered() > 0) {
      Terminal.note(
          String.format(
              Locale.ROOT,
              "%,.0f answers a second; latency p50 %,.1f ms, p99 %,.1f ms, p99.9 %,.1f ms, max %,.1f ms",
              report.throughput(),
              latency.p50(),
              latency.p99(),
              latency.p999(),
              latency.max()));
    }
    report.findings().forEach(finding -> Terminal.note("  " + finding));
    Terminal.note("Verdict: " + report.verdict());
  }

  static void printSearch(LoadReport best) {
    for (LoadReport.Step step : best.steps()) {
      Terminal.note(
          String.format(
              Locale.ROOT,
              "%,11d a second  p99 %,9.1f ms  %s",
              step.targetThroughput(),
              step.p99Millis(),
              step.verdict()));
    }
    Terminal.note(
        switch (best.verdict()) {
          case LoadReport.PASS ->
              "The highest rate that holds --max-p99 is "
                  + Terminal.count(best.targetThroughput())
                  + " a second";
          case LoadReport.FAULT -> "The search ended at a fault";
          default -> "No rate that was tried holds --max-p99";
        });
  }
}
