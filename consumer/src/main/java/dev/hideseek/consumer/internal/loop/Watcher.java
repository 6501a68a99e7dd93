package dev.hideseek.consumer.internal.loop;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.cluster.internal.diagnosis.Diagnosis;
import dev.hideseek.cluster.internal.diagnosis.Finding;
import dev.hideseek.cluster.internal.diagnosis.PipelineStatus;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks at the pipeline from outside, as {@code status} does, and logs what it finds. A thread that
 * only waits cannot tell why nothing comes.
 */
final class Watcher implements AutoCloseable {
  /**
   * What the last look showed.
   *
   * @param outage why Kafka gave no answer, if it gave none; the figures are then the older ones
   */
  record Sight(
      @Nullable String outage,
      long answeredAtNanos,
      long lag,
      long blocked,
      Map<String, String> findings) {}

  private static final Logger LOG = LoggerFactory.getLogger(Watcher.class);
  private static final Duration LOOK_TIMEOUT = Duration.ofSeconds(3);
  private static final long PERIOD_SECONDS = 2;
  private static final long REMINDER_NANOS = SECONDS.toNanos(300);
  private static final String NOT_YET = "Kafka has not answered yet";

  private final Cluster cluster;
  private final Diagnosis diagnosis;
  private final Map<String, Long> loggedAt = new HashMap<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile Sight sight = new Sight(NOT_YET, System.nanoTime(), 0, 0, Map.of());

  Watcher(Settings settings) {
    Connection connection = settings.connectionWithin(LOOK_TIMEOUT);
    cluster = new Cluster(connection);
    diagnosis = new Diagnosis(cluster, connection, settings.topics(), settings.group());
  }

  /** Runs until it is closed. */
  void run() {
    try {
      do {
        look();
      } while (!closed.await(PERIOD_SECONDS, SECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  Sight sight() {
    return sight;
  }

  @Override
  public void close() {
    closed.countDown();
    cluster.close();
  }

  private void look() {
    Sight before = sight;
    boolean wasOut = before.outage != null && !before.outage.equals(NOT_YET);
    try {
      PipelineStatus status = diagnosis.look();
      Map<String, String> findings = new LinkedHashMap<>();
      for (Finding finding : status.findings()) {
        findings.merge(finding.code(), finding.message(), (first, next) -> first + "; " + next);
      }
      // This is the processor. If it cannot join the group, its threads say why.
      findings.remove(Finding.NO_PROCESSOR);
      sight =
          new Sight(
              null,
              System.nanoTime(),
              status.lag(),
              status.blocked(),
              Collections.unmodifiableMap(findings));
      if (wasOut) {
        LOG.info("Kafka answers again");
      }
      log(findings);
    } catch (KafkaException e) {
      sight =
          new Sight(
              e.getMessage(), before.answeredAtNanos, before.lag, before.blocked, before.findings);
      if (!wasOut && closed.getCount() > 0) {
        LOG.warn("Waiting: {}", e.getMessage());
      }
    }
  }

  private void log(Map<String, String> findings) {
    long now = System.nanoTime();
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
