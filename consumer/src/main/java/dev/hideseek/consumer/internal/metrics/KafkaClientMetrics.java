package dev.hideseek.consumer.internal.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.apache.kafka.common.MetricName;

/**
 * A chosen few of the Kafka clients' metrics, over all threads. Micrometer's own binder would label
 * some by reply topic, which is user input, and its names break Prometheus's rules.
 */
public record KafkaClientMetrics(
    MeterRegistry registry, Tags tags, Supplier<Map<MetricName, Double>> snapshot) {
  private static final String FETCH = "consumer-fetch-manager-metrics";
  private static final String GROUP = "consumer-coordinator-metrics";
  private static final String SEND = "producer-metrics";

  public void register() {
    total("consumer.fetched.bytes", FETCH, "bytes-consumed-total");
    total("consumer.fetched.records", FETCH, "records-consumed-total");
    total("consumer.rebalances", GROUP, "rebalance-total");
    total("producer.sent.bytes", SEND, "outgoing-byte-total");
    total("producer.sent.records", SEND, "record-send-total");
    total("producer.retried.records", SEND, "record-retry-total");
    total("producer.failed.records", SEND, "record-error-total");
    gauge("consumer.assigned.partitions", GROUP, "assigned-partitions", DoubleStream::sum);
    gauge(
        "consumer.fetch.latency.seconds",
        FETCH,
        "fetch-latency-avg",
        KafkaClientMetrics::meanSeconds);
    gauge(
        "producer.request.latency.seconds",
        SEND,
        "request-latency-avg",
        KafkaClientMetrics::meanSeconds);
    gauge(
        "producer.throttle.seconds",
        SEND,
        "produce-throttle-time-avg",
        KafkaClientMetrics::meanSeconds);
    gauge("producer.buffer.available.bytes", SEND, "buffer-available-bytes", DoubleStream::sum);
    gauge(
        "producer.compression.ratio",
        SEND,
        "compression-rate-avg",
        values -> values.average().orElse(1));
  }

  private static double meanSeconds(DoubleStream millis) {
    return millis.average().orElse(0) / 1e3;
  }

  private void total(String name, String group, String metric) {
    FunctionCounter.builder(
            "hideseek.kafka." + name, registry, unused -> values(group, metric).sum())
        .description("The Kafka clients' " + metric)
        .tags(tags)
        .register(registry);
  }

  private void gauge(
      String name, String group, String metric, ToDoubleFunction<DoubleStream> combine) {
    Gauge.builder("hideseek.kafka." + name, () -> combine.applyAsDouble(values(group, metric)))
        .description("The Kafka clients' " + metric)
        .tags(tags)
        .register(registry);
  }

  private DoubleStream values(String group, String name) {
    return snapshot.get().entrySet().stream()
        .filter(
            metric -> metric.getKey().name().equals(name) && metric.getKey().group().equals(group))
        .mapToDouble(Map.Entry::getValue)
        .filter(Double::isFinite);
  }
}
