package dev.hideseek.loop.internal.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.LogText;
import dev.hideseek.cluster.internal.TopicMetadata;
import dev.hideseek.cluster.internal.diagnosis.Diagnosis;
import dev.hideseek.cluster.internal.diagnosis.Finding;
import dev.hideseek.loop.internal.config.LoopConfig;
import dev.hideseek.loop.internal.config.WorkerConfig;
import dev.hideseek.loop.internal.input.ExpiredOffsets;
import dev.hideseek.loop.internal.output.DeadLetterRecords;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.utils.AppInfoParser;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks, before any thread starts, that the library, the topics and the offsets are usable. */
final class StartupChecks {
  private static final Logger LOG = LoggerFactory.getLogger(StartupChecks.class);

  private StartupChecks() {}

  /** Runs the checks, and returns the config of each worker. */
  static List<WorkerConfig> run(LoopConfig loop) {
    requireRecentKafkaClients();
    try (Cluster cluster = new Cluster(loop.connection())) {
      TopicMetadata input = cluster.topic(loop.topics().input());
      TopicMetadata output = cluster.topic(loop.topics().output());
      TopicMetadata deadLetters = cluster.topic(loop.topics().deadLetters());
      int threads = loop.threadsFor(Runtime.getRuntime().availableProcessors(), input.partitions());
      if (threads > 1 && loop.heapBudget() / threads < LoopConfig.HEAP_PER_THREAD) {
        LOG.warn(
            "The heap is too small for {} threads, so they may be slow or run out of memory; use {}, or {}",
            threads,
            Math.max(1, loop.heapBudget() / LoopConfig.HEAP_PER_THREAD),
            loop.connection()
                .messageStyle()
                .choose("give the JVM 128 MiB for each", "a heapBudget() of 80 MiB for each"));
      }
      String instance =
          requireNonNullElse(loop.instanceId(), UUID.randomUUID().toString().substring(0, 13));
      List<WorkerConfig> workers =
          IntStream.range(0, threads)
              .mapToObj(thread -> new WorkerConfig(loop, instance + "-" + thread, threads))
              .toList();
      checkOutputTopics(workers.get(0), output, deadLetters);
      for (TopicMetadata topic : List.of(input, output, deadLetters)) {
        if (!topic.leaderless().isEmpty()) {
          LOG.warn(Finding.unavailable(topic.name(), topic.leaderless()).message());
        }
      }
      checkOffsets(loop, cluster, input, List.of(output, deadLetters));
      LOG.info(
          "Reading {} and writing {} at {}: dead letters {}, group {}, instance {}, threads {}, {}",
          input.name(),
          output.name(),
          loop.connection().address(),
          deadLetters.name(),
          LogText.escape(loop.group()),
          instance,
          threads,
          loop.guarantee().name().toLowerCase(Locale.ROOT).replace('_', '-'));
      return workers;
    }
  }

  /** A framework may have put an older version on the class path, with which a thread would die. */
  private static void requireRecentKafkaClients() {
    try {
      Class.forName("org.apache.kafka.clients.consumer.CloseOptions");
    } catch (ClassNotFoundException e) {
      throw new ConfigException(
          "hideseek needs kafka-clients 4.1 or later, and found "
              + AppInfoParser.getVersion()
              + "; depend on a later one (in Spring Boot, set the property kafka.version)");
    }
  }

  private static void checkOutputTopics(
      WorkerConfig worker, TopicMetadata output, TopicMetadata deadLetters) {
    for (TopicMetadata topic : List.of(output, deadLetters)) {
      if (!topic.writable()) {
        throw worker
            .loop()
            .connection()
            .explain(new TopicAuthorizationException(Set.of(topic.name())));
      }
      if (topic.compacted()) {
        throw new ConfigException(
            "the topic "
                + topic.name()
                + " is compacted, so Kafka would drop outcomes that share a key; set its cleanup.policy to delete");
      }
    }
    int needed = DeadLetterRecords.maxBytesOfFullyTruncatedRecord(worker.loop().topics().input());
    if (deadLetters.maxBytes() < needed) {
      throw new ConfigException(
          "the topic "
              + deadLetters.name()
              + " takes "
              + deadLetters.maxBytes()
              + " bytes, too few for a dead letter; set its max.message.bytes to "
              + needed
              + " or more");
    }
    if (worker.maxRecordBytes() < needed) {
      throw new ConfigException(
          "max.request.size is too low for a dead letter; set it to 1024 or more");
    }
  }

  private static void checkOffsets(
      LoopConfig loop, Cluster cluster, TopicMetadata input, List<TopicMetadata> outputs) {
    if (hasOffsets(loop, cluster, input)) {
      return;
    }
    Instant startFrom = loop.startFrom();
    if (startFrom == null) {
      ExpiredOffsets.throwIfRecordsCouldRepeat(
          cluster, loop.group(), input, outputs, Instant.now());
    }
    boolean startsLater = startFrom != null && startFrom.isAfter(Instant.EPOCH);
    if (ExpiredOffsets.mayHaveRecords(cluster, outputs)) {
      LOG.warn(
          "The group {} has no offsets, but {} or {} is not empty. You can ignore this if the job is new. If it has run before, {}",
          LogText.escape(loop.group()),
          loop.topics().output(),
          loop.topics().deadLetters(),
          startsLater
              ? loop.connection().messageStyle().setting("--start-from")
                  + " may skip records that were waiting, or process some again"
              : "the records that are still in " + input.name() + " are processed again");
    }
    if (startsLater) {
      InitialOffsets.commit(loop.group(), requireNonNull(startFrom), input, cluster);
    }
  }

  /**
   * If a cluster has too few brokers for its internal topics, any request about a group times out.
   */
  private static boolean hasOffsets(LoopConfig loop, Cluster cluster, TopicMetadata input) {
    try {
      return !cluster.committed(loop.group(), input).isEmpty();
    } catch (ClusterException e) {
      throw new Diagnosis(cluster, loop.topics(), null)
          .check().findings().stream()
              .filter(finding -> finding.code().equals(Finding.NO_TRANSACTIONS))
              .map(finding -> new ClusterException(finding.message(), e))
              .findFirst()
              .orElse(e);
    }
  }
}
