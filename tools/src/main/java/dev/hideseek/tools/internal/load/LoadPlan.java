package dev.hideseek.tools.internal.load;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a load test sends, and what it demands.
 *
 * @param throughput queries a second, or {@link #NO_LIMIT}
 * @param records how many to send; null to send for the duration
 * @param keys how many distinct keys; 0 for none
 */
public record LoadPlan(
    Workload workload,
    long throughput,
    Duration duration,
    @Nullable Integer records,
    Duration warmup,
    int keys,
    long seed,
    @Nullable Duration maxP99) {
  public static final long NO_LIMIT = -1;

  /** Returns a plan with no warm-up, no keys and no latency limit. */
  public static LoadPlan constantRate(Workload workload, long throughput, Duration duration) {
    return new LoadPlan(workload, throughput, duration, null, Duration.ZERO, 0, 1, null);
  }

  public LoadPlan withWarmup(Duration warmup) {
    return new LoadPlan(workload, throughput, duration, records, warmup, keys, seed, maxP99);
  }

  public LoadPlan atThroughput(long throughput) {
    return new LoadPlan(workload, throughput, duration, records, warmup, keys, seed, maxP99);
  }

  boolean isPaced() {
    return throughput != NO_LIMIT;
  }

  /** Returns the most queries that the run may send. */
  int size() {
    if (records != null) {
      return records;
    }
    return isPaced()
        ? (int) Math.max(1, Math.min(throughput * (duration.toMillis() / 1e3), Integer.MAX_VALUE))
        : Integer.MAX_VALUE;
  }

  long dueNanos(int number) {
    return (long) (number * 1e9 / throughput);
  }
}
