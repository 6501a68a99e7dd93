package dev.hideseek.cli.internal.service;

import dev.hideseek.consumer.HideseekMetrics;
import dev.hideseek.consumer.Processor;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.ClassLoaderMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** What {@code /metrics} shows: the processor's metrics, and the JVM's under two names. */
final class Metrics implements AutoCloseable {
  private final PrometheusMeterRegistry ofProcessor = registry();

  /** Stock dashboards look for these names, and choose a program by the label "application". */
  private final PrometheusMeterRegistry ofJvm = registry();

  /** Dashboards that were made for earlier releases look for these. */
  private final PrometheusMeterRegistry ofJvmPrefixed = registry();

  private final List<JvmGcMetrics> collections = List.of(new JvmGcMetrics(), new JvmGcMetrics());

  Metrics(CompletionStage<Processor> processor) {
    new HideseekMetrics(processor).bindTo(ofProcessor);

    ofJvm.config().commonTags("application", "hideseek");
    bindJvm(ofJvm, collections.get(0));
    new ClassLoaderMetrics().bindTo(ofJvm);
    new FileDescriptorMetrics().bindTo(ofJvm);

    ofJvmPrefixed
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
    bindJvm(ofJvmPrefixed, collections.get(1));
  }

  String scrape() {
    return ofProcessor.scrape() + ofJvmPrefixed.scrape() + ofJvm.scrape();
  }

  /** Stops listening to the JVM's collections. */
  @Override
  public void close() {
    collections.forEach(JvmGcMetrics::close);
  }

  private static void bindJvm(PrometheusMeterRegistry registry, JvmGcMetrics collections) {
    List.<MeterBinder>of(
            collections,
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(registry));
  }

  private static PrometheusMeterRegistry registry() {
    return new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  }
}
