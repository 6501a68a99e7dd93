package dev.hideseek.tools.internal.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Watches the backlog that builds up while the rate is high, and how long it takes to clear. */
final class Peak {
  /** Queries that are on their way are no backlog; a healthy pipeline gets this long at least. */
  private static final long LEAST_ALLOWANCE_NANOS = MILLISECONDS.toNanos(100);

  private final Schedule schedule;
  private final int riseStage;
  private final Schedule.Span top;
  private long allowanceNanos;
  private long maxBacklog;
  private @Nullable Double clearedAfterSeconds;

  private Peak(Schedule schedule, int riseStage, Schedule.Span top) {
    this.schedule = schedule;
    this.riseStage = riseStage;
    this.top = top;
  }

  /** A peak ends where the rate starts to fall, or where the run ends after a rise. */
  static List<Peak> allOf(Schedule schedule) {
    List<Peak> peaks = new ArrayList<>();
    List<Schedule.Span> spans = schedule.spans();
    int rise = -1;
    boolean falling = false;
    for (int stage = 0; stage < spans.size(); stage++) {
      Schedule.Span span = spans.get(stage);
      if (span.toRate() > span.fromRate()) {
        rise = stage;
        falling = false;
      } else if (span.toRate() < span.fromRate()) {
        if (!falling && span.startNanos() > 0) {
          peaks.add(new Peak(schedule, Math.max(0, rise), spans.get(stage - 1)));
        }
        rise = -1;
        falling = true;
      }
    }
    if (rise >= 0) {
      peaks.add(new Peak(schedule, rise, spans.get(spans.size() - 1)));
    }
    return peaks;
  }

  /** Takes the count of outcomes so far, which is compared with the schedule. */
  void observe(long nowNanos, long outcomes, Latencies latencies) {
    if (clearedAfterSeconds != null || nowNanos < schedule.spans().get(riseStage).startNanos()) {
      return;
    }
    maxBacklog = Math.max(maxBacklog, schedule.dueBy(nowNanos) - outcomes);
    if (nowNanos < top.endNanos()) {
      return;
    }
    if (allowanceNanos == 0) {
      allowanceNanos = Math.max(LEAST_ALLOWANCE_NANOS, 2 * usualNanos(latencies));
    }
    if (outcomes >= schedule.dueBy(nowNanos - allowanceNanos)) {
      clearedAfterSeconds = Math.rint((nowNanos - top.endNanos()) / 1e8) / 10;
    }
  }

  boolean hasEnded() {
    return allowanceNanos > 0;
  }

  LoadReport.Recovery recovery() {
    return new LoadReport.Recovery(
        top.endNanos() / 1e9, top.toRate(), maxBacklog, clearedAfterSeconds);
  }

  /** Returns the lowest median of the stages before the rise, as some may be cold or overloaded. */
  private long usualNanos(Latencies latencies) {
    return IntStream.range(0, riseStage)
        .mapToLong(stage -> Math.round(latencies.ofStage(stage).p50() * 1e6))
        .filter(median -> median > 0)
        .min()
        .orElse(0);
  }
}
