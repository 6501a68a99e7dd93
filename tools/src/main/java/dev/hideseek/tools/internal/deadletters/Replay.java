package dev.hideseek.tools.internal.deadletters;

import static java.util.Objects.requireNonNull;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.Clients;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.cluster.internal.LogText;
import dev.hideseek.cluster.internal.Partitions;
import dev.hideseek.cluster.internal.TopicMetadata;
import dev.hideseek.producer.internal.Registries;
import dev.hideseek.schemas.Topics;
import dev.hideseek.schemas.internal.EventHeaders;
import dev.hideseek.schemas.internal.registry.SchemaRegistry;
import dev.hideseek.tools.internal.ProgressListener;
import dev.hideseek.tools.internal.RangeReader;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Sends the dead-letter records that are now valid queries back to the queries topic. Each record
 * is sent once, because the records and the offsets of the group {@code <group>-replay} are
 * committed in one transaction.
 */
public final class Replay {
  /** How many records were sent, and how many were skipped for each reason. */
  public record Counts(long replayed, long stillInvalid, long truncated, long fromOtherTopics) {}

  /** A commit takes several round trips, so the records of many small polls share one. */
  private static final Duration COMMIT_INTERVAL = Duration.ofMillis(500);

  private final Connection connection;
  private final Topics topics;
  private final String group;
  private final Consumer<String> warnings;
  private final ReplayFilter filter;
  private Map<TopicPartition, ReplayPosition> startPositions = Map.of();
  private long replayed;

  public Replay(
      Connection connection, Topics topics, String processorGroup, Consumer<String> warnings) {
    this.connection = connection;
    this.topics = topics;
    this.group = processorGroup + "-replay";
    this.warnings = warnings;
    filter =
        new ReplayFilter(
            topics.queries(),
            SchemaRegistry.schemasOf(Registries.of(connection), topics.queries()));
  }

  /**
   * Replays the records that are in the topic now. A record that fails again is therefore not sent
   * in a loop. Partitions that have no leader are left out.
   *
   * @param startFrom where a group with no offsets starts, or null if the user did not say
   */
  public Counts run(
      TopicMetadata deadLetters,
      Cluster cluster,
      @Nullable Instant startFrom,
      ProgressListener progress) {
    TopicMetadata queries = cluster.topic(topics.queries());
    requireWritable(queries);
    Producer<byte[], byte[]> producer =
        connection.clients().writer(queries, 5, Map.of("transactional.id", group));
    try (var groupMember = connection.clients().reader(Map.of("group.id", group))) {
      // This fences any other replay and ends its transaction, so the offsets below are final.
      initTransactions(producer);
      Map<TopicPartition, Long> ends =
          RangeReader.offsetsOfOnlinePartitions(cluster, deadLetters, OffsetSpec.latest());
      ExpiredOffsetsCheck expiry = new ExpiredOffsetsCheck(cluster, queries, filter::isReplayable);
      startPositions =
          new ReplayOffsets(cluster, group, deadLetters, expiry, warnings)
              .startPositions(ends, startFrom);
      Map<TopicPartition, Long> starts =
          new HashMap<>(
              RangeReader.offsetsOfOnlinePartitions(cluster, deadLetters, OffsetSpec.earliest()));
      starts.replaceAll(
          (partition, start) -> Math.max(start, filter.startOffset(startPosition(partition))));
      try (RangeReader reader = new RangeReader(connection, starts, ends)) {
        replayAll(reader, deadLetters, producer, groupMember.groupMetadata(), progress);
      }
    } catch (IllegalStateException | KafkaException e) {
      throw explain(Causes.asKafkaException(e));
    } finally {
      producer.close(Clients.CLOSE_TIMEOUT);
    }
    filter.reportSkipped(warnings);
    return filter.counts(replayed);
  }

  /** Commits even if there is no new record, because each commit renews the offsets' retention. */
  private void replayAll(
      RangeReader reader,
      TopicMetadata deadLetters,
      Producer<byte[], byte[]> producer,
      ConsumerGroupMetadata groupMetadata,
      ProgressListener progress) {
    long total = reader.remaining();
    do {
      producer.beginTransaction();
      long commitAt = System.nanoTime() + COMMIT_INTERVAL.toNanos();
      while (reader.hasMore() && System.nanoTime() - commitAt < 0) {
        reader.poll().forEach(record -> replay(record, producer));
      }
      Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>(reader.positions());
      offsets.replaceAll(
          (partition, position) ->
              filter
                  .positionAt(partition.partition(), position.offset(), startPosition(partition))
                  .toOffset(deadLetters.withOffsetMetadata(position).metadata()));
      producer.sendOffsetsToTransaction(offsets, groupMetadata);
      producer.commitTransaction();
      progress.update(total - reader.remaining(), total);
    } while (reader.hasMore());
  }

  private void replay(
      ConsumerRecord<byte[], ByteBuffer> record, Producer<byte[], byte[]> producer) {
    if (filter.shouldSend(
        record, startPosition(new TopicPartition(record.topic(), record.partition())))) {
      // If the send fails, the commit fails too.
      Future<RecordMetadata> unused =
          producer.send(
              new ProducerRecord<>(
                  topics.queries(),
                  null,
                  record.key(),
                  Utils.toArray(record.value()),
                  EventHeaders.withoutErrors(record.headers())));
      replayed++;
    }
  }

  private ReplayPosition startPosition(TopicPartition partition) {
    return requireNonNull(startPositions.get(partition));
  }

  /** Kafka's authorization error does not name the transactional id. */
  private void initTransactions(Producer<?, ?> producer) {
    try {
      producer.initTransactions();
    } catch (TransactionalIdAuthorizationException e) {
      String name = LogText.escape(group);
      throw connection.explain(
          new TransactionalIdAuthorizationException(
              "grant Write on the transactional id " + name + ", and Read on the group " + name));
    }
  }

  /**
   * A transaction that waits for an unavailable partition stays open on all other partitions, and
   * the processor cannot read past it.
   */
  private static void requireWritable(TopicMetadata queries) {
    List<Integer> unavailable =
        IntStream.range(0, queries.partitions())
            .filter(p -> !queries.isAvailable(p))
            .boxed()
            .toList();
    if (!unavailable.isEmpty()) {
      throw new ClusterException(
          Partitions.describe(queries.name(), unavailable)
              + " cannot be written, because there is no leader or there are too few in-sync replicas. Run the replay again when the brokers are back.",
          null);
    }
  }

  private KafkaException explain(KafkaException error) {
    // Kafka's client reports this with no exception class of its own.
    if (Causes.rootMessage(error).contains("transaction.max.timeout.ms")) {
      return new ConfigException(
          "transaction.timeout.ms is more than the broker's transaction.max.timeout.ms allows. Set a lower value with --command-property.");
    }
    // A transaction that the broker has aborted after its timeout can end in any of these.
    if (Causes.isProducerFenced(error)
        || Causes.include(error, InvalidTxnStateException.class)
        || Causes.include(error, InvalidPidMappingException.class)
        || Causes.include(error, TransactionAbortableException.class)) {
      return new ClusterException(
          "another replay of the group "
              + group
              + " has fenced this one, or this one paused for longer than transaction.timeout.ms. No record was lost or sent twice. Run the replay again to send the remaining records.",
          error);
    }
    return error;
  }
}
