package dev.hideseek.consumer.internal.monitor;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.diagnosis.Finding;
import dev.hideseek.cluster.internal.diagnosis.PipelineStatus;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Inspects the pipeline from outside, as {@code status} does, and logs what it finds. A worker that
 * only waits cannot tell why nothing comes. For one thread at a time.
 */
public final class Watcher {
  /** What one inspection showed: the lag, and for each finding's code its message. */
  record Inspection(long lag, long blocked, Map<String, String> findings) {}

  private static final Logger LOG = LoggerFactory.getLogger(Watcher.class);
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(2);

  /**
   * A symptom is seen this late at worst, and is a finding 20 seconds later: within the promised
   * 30.
   */
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(8);

  private static final long REMINDER_NANOS = SECONDS.toNanos(300);

  private final Supplier<PipelineStatus> look;
  private final Supplier<Duration> untilNextFinding;
  private final Monitor monitor;
  private final LongSupplier nanoClock;
  private final RareWarning broken;
  private final Map<String, Long> loggedAt = new HashMap<>();
  private boolean outageLogged;

  /** The first two arguments are those methods of a {@link Diagnosis}. */
  public Watcher(
      Supplier<PipelineStatus> look,
      Supplier<Duration> untilNextFinding,
      Monitor monitor,
      LongSupplier nanoClock) {
    this.look = look;
    this.untilNextFinding = untilNextFinding;
    this.monitor = monitor;
    this.nanoClock = nanoClock;
    broken = new RareWarning(LOG, nanoClock);
  }

  /**
   * Inspects once, and returns how long to pause before the next time. It throws only if it is
   * interrupted.
   */
  public Duration inspect() {
    long start = nanoClock.getAsLong();
    try {
      PipelineStatus status = look.get();
      report(status);
      return Collections.min(List.of(pauseAfter(status), untilNextFinding.get()));
    } catch (InterruptException stopping) {
      throw stopping;
    } catch (ClusterException e) {
      monitor.unanswered(start, String.valueOf(e.getMessage()));
      if (!outageLogged && monitor.isKafkaDown()) {
        LOG.warn("Waiting: {}", e.getMessage());
        outageLogged = true;
      }
    } catch (RuntimeException | LinkageError e) {
      monitor.answered(null);
      broken.warn("The work goes on, but the lag and the findings stand still: " + e);
    }
    return SHORTEST_PAUSE;
  }

  /** Every process asks about every partition, so the brokers' cost is the product of the two. */
  private static Duration pauseAfter(PipelineStatus status) {
    long millis = 4L * status.partitions().size() * Math.max(1, status.members());
    return Duration.ofMillis(
        Math.min(Math.max(SHORTEST_PAUSE.toMillis(), millis), LONGEST_PAUSE.toMillis()));
  }

  private void report(PipelineStatus status) {
    Map<String, String> findings = new LinkedHashMap<>();
    for (Finding finding : status.findings()) {
      findings.merge(finding.code(), finding.message(), (first, next) -> first + "; " + next);
    }
    // This is the processor. If it cannot join the group, its workers say why.
    findings.remove(Finding.NO_PROCESSOR);
    monitor.answered(
        new Inspection(status.lag(), status.blocked(), Collections.unmodifiableMap(findings)));
    if (outageLogged) {
      LOG.info("Kafka answers again");
      outageLogged = false;
    }
    log(findings);
  }

  private void log(Map<String, String> findings) {
    long now = nanoClock.getAsLong();
    for (String code : List.copyOf(loggedAt.keySet())) {
      if (!findings.containsKey(code)) {
        LOG.info("{}: over", code);
        loggedAt.remove(code);
      }
    }
    findings.forEach(
        (code, message) -> {
          if (now - loggedAt.getOrDefault(code, now - REMINDER_NANOS) >= REMINDER_NANOS) {
            LOG.warn("{}: {}", code, message);
            loggedAt.put(code, now);
          }
        });
  }
}
