package dev.hideseek.cli.internal.service;

import dev.hideseek.cluster.internal.diagnosis.Finding;
import dev.hideseek.consumer.Commit;
import dev.hideseek.consumer.Counts;
import dev.hideseek.consumer.Health;
import dev.hideseek.consumer.Processor;
import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.Variant;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.apache.kafka.common.MetricName;
import org.jspecify.annotations.Nullable;

/** The Prometheus metrics. They move once a transaction, never once a record. */
final class Metrics {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Supplier<@Nullable Processor> processor;

  private final Timer commitTime;
  private final Timer queryAge;
  private final DistributionSummary batchSize;
  private Map<MetricName, Double> clientMetrics = Map.of();

  /** The processor is null until it has started. */
  Metrics(Supplier<@Nullable Processor> processor) {
    this.processor = processor;
    registry
        .config()
        .meterFilter(
            new MeterFilter() {
              @Override
              public Meter.Id map(Meter.Id id) {
                return id.withName("hideseek." + id.getName());
              }
            })
        // Prometheus keeps the suffix _count for histograms, and wants no unit abbreviated.
        .meterFilter(
            MeterFilter.deny(
                id -> id.getName().endsWith(".count") || id.getName().endsWith("cpu.time")));
    addCounts();
    health(
        "lag.records",
        "Offsets from the whole group's commits to the end of the queries topic",
        Health::lag);
    health("blocked.records", "The part of the lag behind an open transaction", Health::blocked);
    health("ready", "1 while /readyz is 200", health -> health.whyNotReady() == null ? 1 : 0);
    for (String code : Finding.CODES) {
      health(
          "findings",
          "1 while `hideseek status` would find this",
          health -> health.findings().containsKey(code) ? 1 : 0,
          "code",
          code);
    }
    commitTime =
        histogram(
            "commit",
            "Time to flush and commit a transaction",
            2,
            5,
            10,
            25,
            50,
            100,
            250,
            1_000,
            5_000);
    queryAge =
        histogram(
            "query.age",
            "Age of each transaction's oldest query at its commit",
            5,
            10,
            25,
            100,
            250,
            1_000,
            5_000,
            30_000,
            300_000,
            3_600_000);
    batchSize =
        DistributionSummary.builder("batch.records")
            .description("Outcomes in a committed transaction")
            .serviceLevelObjectives(1, 10, 100, 1_000, 10_000, 100_000)
            .register(registry);
    KafkaClientMetrics.register(registry, () -> clientMetrics);
    List.of(
            new JvmMemoryMetrics(),
            new JvmGcMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(registry));
  }

  void record(Commit commit) {
    commitTime.record(commit.duration());
    batchSize.record((double) commit.outcomes());
    Duration age = commit.oldestQueryAge();
    if (age != null) {
      queryAge.record(age);
    }
  }

  synchronized String scrape() {
    Processor running = processor.get();
    if (running != null) {
      clientMetrics = running.clientMetrics();
    }
    return registry.scrape();
  }

  private void addCounts() {
    for (Variant variant : Variant.values()) {
      count(
          "results",
          "Results committed",
          counts -> counts.results(variant),
          "variant",
          variant.label());
    }
    for (ErrorCode code : ErrorCode.values()) {
      count(
          "dead.letters",
          "Dead letters committed",
          counts -> counts.deadLetters(code),
          "code",
          code.label());
    }
    count("transactions", "Transactions ended", Counts::commits, "outcome", "committed");
    count("transactions", "Transactions ended", Counts::aborts, "outcome", "aborted");
    count("failures", "Failed attempts, with or without a transaction", Counts::failures);
    count("replies.skipped", "Replies that could not be delivered", Counts::skippedReplies);
    count(
        "queries.lost",
        "Offsets that were gone from Kafka before they were read",
        Counts::lostQueries);
  }

  private void count(
      String name, String description, ToLongFunction<Counts> amount, String... tags) {
    FunctionCounter.builder(
            name, this, self -> read(running -> amount.applyAsLong(running.counts())))
        .description(description)
        .tags(tags)
        .register(registry);
  }

  private void health(
      String name, String description, ToLongFunction<Health> value, String... tags) {
    Gauge.builder(name, () -> read(running -> value.applyAsLong(running.health())))
        .description(description)
        .tags(tags)
        .register(registry);
  }

  private double read(ToLongFunction<Processor> value) {
    Processor running = processor.get();
    return running == null ? 0 : (double) value.applyAsLong(running);
  }

  private Timer histogram(String name, String description, long... bucketMillis) {
    return Timer.builder(name)
        .description(description)
        .serviceLevelObjectives(
            LongStream.of(bucketMillis).mapToObj(Duration::ofMillis).toArray(Duration[]::new))
        .register(registry);
  }
}
