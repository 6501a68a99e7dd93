package dev.hideseek.tools.internal.load;

import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * What a load test found; also the form of its JSON. Counts cover the whole run, and rates and
 * latencies the time after the warm-up.
 *
 * @param findings in words, why the verdict is not a pass, and what else a reader should know
 * @param steps the runs of a search for the highest rate, if there was one
 */
public record LoadReport(
    String verdict,
    String workload,
    long seed,
    int keys,
    double warmupSeconds,
    long sent,
    long unsent,
    long answered,
    long lost,
    long duplicates,
    long wrong,
    long targetThroughput,
    double throughput,
    Latency latencyMillis,
    List<String> findings,
    List<Second> seconds,
    List<Percentile> percentiles,
    List<Step> steps) {
  public static final String PASS = "pass";
  public static final String FAULT = "fault";
  public static final String TOO_SLOW = "too-slow";
  public static final String GENERATOR_LIMITED = "generator-limited";

  public record Latency(double p50, double p99, double p999, double max) {
    static Latency of(Histogram micros) {
      return new Latency(
          millis(micros, 50), millis(micros, 99), millis(micros, 99.9), millis(micros, 100));
    }
  }

  public record Second(int second, long sent, long answered, Latency latencyMillis) {}

  public record Percentile(double percentile, double millis) {}

  public record Step(long targetThroughput, String verdict, double p99Millis) {}

  /** Returns points that lie evenly on the usual axis of nines, as far as the samples reach. */
  static List<Percentile> curve(Histogram micros) {
    List<Percentile> curve = new ArrayList<>();
    for (int step = 0; Math.pow(10, step / 10.0) <= (double) micros.getTotalCount(); step++) {
      double percentile = 100 - 100 / Math.pow(10, step / 10.0);
      curve.add(new Percentile(percentile, millis(micros, percentile)));
    }
    return curve;
  }

  LoadReport withSteps(List<Step> steps) {
    return new LoadReport(
        verdict,
        workload,
        seed,
        keys,
        warmupSeconds,
        sent,
        unsent,
        answered,
        lost,
        duplicates,
        wrong,
        targetThroughput,
        throughput,
        latencyMillis,
        findings,
        seconds,
        percentiles,
        steps);
  }

  private static double millis(Histogram micros, double percentile) {
    return micros.getValueAtPercentile(percentile) / 1e3;
  }
}
