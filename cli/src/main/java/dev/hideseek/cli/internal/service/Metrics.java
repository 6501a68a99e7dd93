package dev.hideseek.cli.internal.service;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.hideseek.consumer.internal.processor.Tally;
import dev.hideseek.consumer.internal.processor.TransactionListener;
import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.Variant;
import io.micrometer.core.instrument.Counter;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.apache.kafka.common.Metric;

/** The Prometheus metrics. They move once a transaction, never once a record. */
final class Metrics implements TransactionListener {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Map<Counter, ToLongFunction<Tally>> counters = new HashMap<>();
  private final Supplier<List<Metric>> clientMetrics;
  private final Timer commitTime;
  private final DistributionSummary batchSize;

  Metrics(Supplier<Number> lag, Supplier<List<Metric>> clientMetrics) {
    this.clientMetrics = clientMetrics;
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
    for (Variant variant : Variant.values()) {
      count(
          "results",
          "Results committed",
          tally -> tally.results(variant),
          "variant",
          variant.label());
    }
    for (ErrorCode code : ErrorCode.values()) {
      count(
          "dead.letters",
          "Dead letters committed",
          tally -> tally.deadLetters(code),
          "code",
          code.label());
    }
    count("transactions", "Transactions ended", Tally::commits, "outcome", "committed");
    count("transactions", "Transactions ended", Tally::aborts, "outcome", "aborted");
    count("replies.skipped", "Replies that could not be delivered", Tally::skippedReplies);
    commitTime =
        Timer.builder("commit")
            .description("Time to flush and commit a transaction")
            .serviceLevelObjectives(
                LongStream.of(2, 5, 10, 25, 50, 100, 250, 1_000, 5_000)
                    .mapToObj(Duration::ofMillis)
                    .toArray(Duration[]::new))
            .register(registry);
    batchSize =
        DistributionSummary.builder("batch.records")
            .description("Outcomes in a committed transaction")
            .serviceLevelObjectives(1, 10, 100, 1_000, 10_000, 100_000)
            .register(registry);
    Gauge.builder("lag.records", lag)
        .description(
            "Offsets from the whole group's commits to the stable end of the queries topic")
        .register(registry);
    addClientMetrics();
    List.of(
            new JvmMemoryMetrics(),
            new JvmGcMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(registry));
  }

  @Override
  public void ended(Tally tally, long commitNanos) {
    counters.forEach((counter, amount) -> counter.increment((double) amount.applyAsLong(tally)));
    if (tally.commits() > 0) {
      commitTime.record(commitNanos, NANOSECONDS);
      batchSize.record((double) tally.outcomes());
    }
  }

  String scrape() {
    return registry.scrape();
  }

  private void count(
      String name, String description, ToLongFunction<Tally> amount, String... tags) {
    counters.put(
        Counter.builder(name).description(description).tags(tags).register(registry), amount);
  }

  /**
   * A chosen few, over all threads. Micrometer's own binder would label some by reply topic, which
   * is user input, and its names break Prometheus's rules.
   */
  private void addClientMetrics() {
    String fetch = "consumer-fetch-manager-metrics";
    String group = "consumer-coordinator-metrics";
    String send = "producer-metrics";
    total("consumer.fetched.bytes", fetch, "bytes-consumed-total");
    total("consumer.fetched.records", fetch, "records-consumed-total");
    total("consumer.rebalances", group, "rebalance-total");
    total("producer.sent.bytes", send, "outgoing-byte-total");
    total("producer.sent.records", send, "record-send-total");
    total("producer.retried.records", send, "record-retry-total");
    total("producer.failed.records", send, "record-error-total");
    gauge("consumer.assigned.partitions", group, "assigned-partitions", DoubleStream::sum);
    gauge(
        "consumer.fetch.latency.seconds",
        fetch,
        "fetch-latency-avg",
        values -> values.average().orElse(0) / 1e3);
    gauge(
        "producer.request.latency.seconds",
        send,
        "request-latency-avg",
        values -> values.average().orElse(0) / 1e3);
    gauge("producer.buffer.available.bytes", send, "buffer-available-bytes", DoubleStream::sum);
    gauge(
        "producer.compression.ratio",
        send,
        "compression-rate-avg",
        values -> values.average().orElse(1));
  }

  private void total(String name, String group, String metric) {
    FunctionCounter.builder("kafka." + name, this, self -> values(group, metric).sum())
        .description("The Kafka clients' " + metric)
        .register(registry);
  }

  private void gauge(
      String name, String group, String metric, ToDoubleFunction<DoubleStream> combine) {
    Gauge.builder("kafka." + name, () -> combine.applyAsDouble(values(group, metric)))
        .description("The Kafka clients' " + metric)
        .register(registry);
  }

  private DoubleStream values(String group, String name) {
    return clientMetrics.get().stream()
        .filter(
            metric ->
                metric.metricName().name().equals(name)
                    && metric.metricName().group().equals(group)
                    && !metric.metricName().tags().containsKey("topic"))
        .mapToDouble(metric -> ((Number) metric.metricValue()).doubleValue())
        .filter(Double::isFinite);
  }
}
