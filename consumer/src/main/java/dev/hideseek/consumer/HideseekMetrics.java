package dev.hideseek.consumer;

import dev.hideseek.cluster.internal.diagnosis.Finding;
import dev.hideseek.consumer.internal.metrics.KafkaClientMetrics;
import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.Variant;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.apache.kafka.common.MetricName;
import org.jspecify.annotations.Nullable;

/**
 * Gives a Micrometer registry the metrics of {@code hideseek serve} for one processor. Only this
 * class needs {@code io.micrometer:micrometer-core}, which a program that uses it must bring.
 *
 * <pre>{@code
 * new HideseekMetrics(processor).bindTo(registry);
 * }</pre>
 *
 * <p>A registry keeps the first meter of a name, so give each processor in it tags of its own.
 */
public final class HideseekMetrics implements MeterBinder {
  private static final String PREFIX = "hideseek.";
  private static final long[] COMMIT_MILLIS = {2, 5, 10, 25, 50, 100, 250, 1_000, 5_000};
  private static final long[] AGE_MILLIS = {
    5, 10, 25, 100, 250, 1_000, 5_000, 30_000, 300_000, 3_600_000
  };

  private final CompletionStage<Processor> started;
  private final Tags tags;
  private volatile @Nullable Processor processor;

  /**
   * Measures a running processor.
   *
   * @param tags keys and values in turn, for every meter
   */
  public HideseekMetrics(Processor processor, String... tags) {
    this(CompletableFuture.completedFuture(processor), tags);
  }

  /** Measures a processor that may still wait for Kafka. Until it starts, it shows as not ready. */
  public HideseekMetrics(CompletionStage<Processor> processor, String... tags) {
    this.started = processor;
    this.tags = Tags.of(tags);
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    bindCounts(registry);
    bindHealth(registry);
    new KafkaClientMetrics(registry, tags, this::clientMetrics).register();
    Timer commitTime =
        histogram(registry, "commit", "Time to flush and commit a transaction", COMMIT_MILLIS);
    Timer queryAge =
        histogram(
            registry,
            "query.age",
            "Age of each transaction's oldest query at its commit",
            AGE_MILLIS);
    DistributionSummary batchSize =
        DistributionSummary.builder(PREFIX + "batch.records")
            .description("Outcomes in a committed transaction")
            .tags(tags)
            .serviceLevelObjectives(1, 10, 100, 1_000, 10_000, 100_000)
            .register(registry);
    started.thenAccept(
        running -> {
          processor = running;
          running.addCommitListener(
              commit -> {
                commitTime.record(commit.duration());
                batchSize.record((double) commit.outcomes());
                Duration age = commit.oldestQueryAge();
                if (age != null) {
                  queryAge.record(age);
                }
              });
        });
  }

  private void bindCounts(MeterRegistry registry) {
    for (Variant variant : Variant.values()) {
      count("results", "Results committed", counts -> counts.results(variant))
          .tag("variant", variant.label())
          .register(registry);
    }
    for (ErrorCode code : ErrorCode.values()) {
      count("dead.letters", "Dead letters committed", counts -> counts.deadLetters(code))
          .tag("code", code.label())
          .register(registry);
    }
    count("transactions", "Transactions ended", Counts::commits)
        .tag("outcome", "committed")
        .register(registry);
    count("transactions", "Transactions ended", Counts::aborts)
        .tag("outcome", "aborted")
        .register(registry);
    count("failures", "Failed attempts, with or without a transaction", Counts::failures)
        .register(registry);
    count("replies.skipped", "Replies that could not be delivered", Counts::skippedReplies)
        .register(registry);
    count(
            "queries.lost",
            "Offsets that were gone from Kafka before they were read",
            Counts::lostQueries)
        .register(registry);
  }

  private void bindHealth(MeterRegistry registry) {
    health(
            "lag.records",
            "Offsets from the whole group's commits to the end of the queries topic",
            Health::lag)
        .register(registry);
    health("blocked.records", "The part of the lag behind an open transaction", Health::blocked)
        .register(registry);
    health(
            "ready",
            "1 while the processor is ready",
            health -> health.whyNotReady() == null ? 1 : 0)
        .register(registry);
    for (String code : Finding.CODES) {
      health(
              "findings",
              "1 while `hideseek status` would find this",
              health -> health.findings().containsKey(code) ? 1 : 0)
          .tag("code", code)
          .register(registry);
    }
  }

  private FunctionCounter.Builder<?> count(
      String name, String description, ToLongFunction<Counts> amount) {
    return FunctionCounter.builder(
            PREFIX + name, this, self -> read(running -> amount.applyAsLong(running.counts())))
        .description(description)
        .tags(tags);
  }

  private Gauge.Builder<?> health(String name, String description, ToLongFunction<Health> value) {
    return Gauge.builder(PREFIX + name, () -> read(running -> value.applyAsLong(running.health())))
        .description(description)
        .tags(tags);
  }

  private Timer histogram(
      MeterRegistry registry, String name, String description, long[] bucketMillis) {
    return Timer.builder(PREFIX + name)
        .description(description)
        .tags(tags)
        .serviceLevelObjectives(
            LongStream.of(bucketMillis).mapToObj(Duration::ofMillis).toArray(Duration[]::new))
        .register(registry);
  }

  private double read(ToLongFunction<Processor> value) {
    Processor running = processor;
    return running == null ? 0 : (double) value.applyAsLong(running);
  }

  private Map<MetricName, Double> clientMetrics() {
    Processor running = processor;
    return running == null ? Map.of() : running.clientMetrics();
  }
}
