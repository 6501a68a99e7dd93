package dev.hideseek.consumer.internal.monitor;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.MetricName;

/**
 * Warns of each long pause that a broker orders under a quota. A paused consumer gets neither
 * records nor an error, so only its metrics tell why. For one thread at a time.
 */
public final class QuotaPauses {
  private static final Set<String> LONGEST_RECENT_PAUSE =
      Set.of("fetch-throttle-time-max", "produce-throttle-time-max");

  /** Shorter pauses are how a quota works from day to day, and cause no finding. */
  private static final double LONG_MILLIS = 10_000;

  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);

  private final Supplier<Map<MetricName, Double>> clientMetrics;
  private final Consumer<String> warn;
  private final Map<MetricName, Double> lastSeen = new HashMap<>();

  public QuotaPauses(Supplier<Map<MetricName, Double>> clientMetrics, Consumer<String> warn) {
    this.clientMetrics = clientMetrics;
    this.warn = warn;
  }

  /** Looks once, and returns how long to wait before the next time. */
  public Duration inspect() {
    clientMetrics.get().forEach(this::warnIfNewAndLong);
    return BETWEEN_LOOKS;
  }

  private void warnIfNewAndLong(MetricName name, Double millis) {
    if (LONGEST_RECENT_PAUSE.contains(name.name())
        && !millis.equals(lastSeen.put(name, millis))
        && millis >= LONG_MILLIS) {
      warn.accept(
          "A broker has paused the "
              + (name.name().startsWith("fetch") ? "reads" : "writes")
              + " of client "
              + name.tags().get("client-id")
              + " for "
              + Math.round(millis / 1000)
              + " s, since it is over its quota. Raising the quota prevents the next pause, but"
              + " does not shorten this one");
    }
  }
}
