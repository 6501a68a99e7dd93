package dev.hideseek.cli.internal.service;

import static java.util.Objects.requireNonNull;

import dev.hideseek.cli.internal.process.Lifetime;
import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.TopicFacts;
import dev.hideseek.consumer.internal.processor.Settings;
import dev.hideseek.consumer.internal.processor.Tally;
import dev.hideseek.consumer.internal.processor.Workers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches a running processor from outside: Kafka's pulse, the lag, and when to end. */
public final class Supervisor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration SERVICE_PULSE = Duration.ofSeconds(2);
  private static final Duration DRAINING_PULSE = Duration.ofMillis(100);

  private final Settings settings;
  private final Cluster cluster;
  private final PeriodicSummary summary = new PeriodicSummary();
  private final @Nullable Metrics metrics;
  private volatile @Nullable Workers workers;
  private volatile boolean ready;
  private volatile long lag;
  private Map<TopicPartition, Long> committed = Map.of();
  private long answeredAt = System.nanoTime();

  private boolean warnedOfOutage;

  /** The endpoints come up first, so that probes get an answer while Kafka is still awaited. */
  public Supervisor(Settings settings, @Nullable InetSocketAddress http) throws IOException {
    this.settings = settings;
    metrics = http == null ? null : new Metrics(() -> lag, this::clientMetrics);
    if (http != null) {
      Lifetime.own(
          new Endpoints(
              http, requireNonNull(metrics)::scrape, this::isAlive, () -> ready && isAlive()));
    }
    cluster =
        new Cluster(
            settings
                .connection()
                .withTimeout(
                    Collections.min(List.of(PROBE_TIMEOUT, settings.connection().timeout()))));
  }

  /** Runs the processor until a signal or a failure. */
  public void serve() throws InterruptedException {
    Workers running = start();
    do {
      probe();
      summary.logIfDue(running.totals(), lag);
    } while (!running.awaitEnd(SERVICE_PULSE));
  }

  /** Runs the processor until the group has committed up to these offsets; returns its work. */
  public Tally drain(Map<TopicPartition, Long> ends) throws InterruptedException {
    Workers running = start();
    Duration timeout = settings.connection().timeout();
    answeredAt = System.nanoTime();
    do {
      ClusterException outage = probe();
      if (outage != null && System.nanoTime() - answeredAt > timeout.toNanos()) {
        throw outage;
      }
      if (running.timeFailing().compareTo(timeout) > 0) {
        throw new ClusterException(
            "Kafka at " + settings.connection().address() + " took no transaction within --timeout",
            null);
      }
      summary.logIfDue(running.totals(), lag);
    } while (!isCommittedUpTo(ends) && !running.awaitEnd(DRAINING_PULSE));
    running.close();
    return running.totals();
  }

  @Override
  public void close() {
    cluster.close();
  }

  private Workers start() {
    workers = Lifetime.own(new Workers(settings, metrics != null ? metrics : (tally, nanos) -> {}));
    return workers;
  }

  private boolean isCommittedUpTo(Map<TopicPartition, Long> ends) {
    return ends.entrySet().stream()
        .allMatch(end -> committed.getOrDefault(end.getKey(), 0L) >= end.getValue());
  }

  /** Returns the failure if Kafka does not answer. */
  private @Nullable ClusterException probe() {
    try {
      TopicFacts queries = cluster.topic(settings.topics().queries());
      committed = cluster.committed(settings.group(), queries);
      lag =
          cluster.stableEnds(queries).entrySet().stream()
              .mapToLong(
                  end -> Math.max(0, end.getValue() - committed.getOrDefault(end.getKey(), 0L)))
              .sum();
      if (warnedOfOutage) {
        LOG.info("Kafka answers again");
      }
      warnedOfOutage = false;
      ready = true;
      answeredAt = System.nanoTime();
      return null;
    } catch (ClusterException e) {
      ready = false;
      if (!warnedOfOutage && isAlive()) {
        LOG.warn("Waiting: {}", e.getMessage());
        warnedOfOutage = true;
      }
      return e;
    }
  }

  private boolean isAlive() {
    Workers running = workers;
    return running == null || running.isAlive();
  }

  private List<Metric> clientMetrics() {
    Workers running = workers;
    return running == null ? List.of() : running.clientMetrics();
  }
}
