package dev.hideseek.loop.internal.input;

import static java.util.Objects.requireNonNull;
import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;

import dev.hideseek.cluster.internal.Clock;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.TopicMetadata;
import dev.hideseek.loop.internal.config.LoopConfig;
import dev.hideseek.loop.internal.topics.TopicMetadataCache;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides at which offset a partition is read: after a rebalance, after a failure, and when an
 * offset is out of range. It logs a warning if records may be lost or processed again.
 */
public final class StartPositions {
  private static final Logger LOG = LoggerFactory.getLogger(StartPositions.class);

  /** A killed process's transaction keeps the offsets unstable until Kafka aborts it. */
  static final Duration STABLE_OFFSETS_TIMEOUT = Duration.ofSeconds(25);

  /**
   * Where to read a partition.
   *
   * @param mustBeCommitted whether the worker must commit this offset before it handles records
   * @param lostRecords how many offsets Kafka deleted before they could be read
   */
  record Position(OffsetAndMetadata offset, boolean mustBeCommitted, long lostRecords) {
    static Position uncommitted(long offset, long lostRecords) {
      return new Position(new OffsetAndMetadata(offset), /* mustBeCommitted= */ true, lostRecords);
    }
  }

  private final Cluster cluster;
  private final TopicMetadataCache topics;
  private final String group;
  private final Clock clock;

  /** These partitions had no offset and no leader to ask for their start, so they start at 0. */
  private final Set<TopicPartition> startedAtZero = new HashSet<>();

  /**
   * Missing offsets are checked for expiry only on this topic, and not on a re-created one. If the
   * user has said where to start, it is null until the group has offsets.
   */
  private @Nullable TopicMetadata topicToCheckForExpiry;

  public StartPositions(
      Cluster cluster, TopicMetadataCache topics, LoopConfig config, Clock clock) {
    this.cluster = cluster;
    this.topics = topics;
    this.group = config.group();
    this.clock = clock;
    topicToCheckForExpiry = config.startFrom() == null ? topics.input() : null;
  }

  /** Returns the committed offsets, and the log start for the partitions that have none. */
  Map<TopicPartition, Position> fetchStableOffsets(
      TopicMetadata topic, Collection<TopicPartition> partitions) {
    Map<TopicPartition, Position> positions = new HashMap<>();
    cluster
        .stableOffsets(group, partitions, STABLE_OFFSETS_TIMEOUT)
        .forEach(
            (partition, offset) -> {
              if (!topic.isUsableOffset(offset)) {
                LOG.warn(
                    "The offset {} of {} is not used, because it was committed for a deleted topic of that name",
                    offset.offset(),
                    partition);
              } else if (topic.withOffsetMetadata(offset).equals(offset)) {
                positions.put(partition, new Position(offset, /* mustBeCommitted= */ false, 0));
              } else {
                // A tool or a mirror wrote this offset. Its leader epoch may be another cluster's,
                // and would make the consumer ignore the leader here.
                positions.put(partition, Position.uncommitted(offset.offset(), 0));
              }
            });
    if (!positions.isEmpty()) {
      topicToCheckForExpiry = topic;
    } else if (topicToCheckForExpiry != null && !topic.replaces(topicToCheckForExpiry)) {
      ExpiredOffsets.throwIfRecordsCouldRepeat(
          cluster, group, topic, List.of(topics.output(), topics.deadLetters()), clock.now());
    }
    List<TopicPartition> withoutOffset =
        topic.onlinePartitions().stream()
            .filter(Set.copyOf(partitions)::contains)
            .filter(partition -> !positions.containsKey(partition))
            .toList();
    cluster
        .offsets(withoutOffset, OffsetSpec.earliest(), READ_UNCOMMITTED)
        .forEach((partition, start) -> positions.put(partition, logStart(partition, start)));
    startedAtZero.removeAll(partitions);
    for (TopicPartition partition : partitions) {
      if (!positions.containsKey(partition)) {
        // The partition has no leader, so 0 is only a guess at its start and is not committed.
        positions.put(
            partition, new Position(new OffsetAndMetadata(0), /* mustBeCommitted= */ false, 0));
        startedAtZero.add(partition);
      }
    }
    return positions;
  }

  void enableCheckForExpiredOffsets(TopicMetadata topic) {
    topicToCheckForExpiry = topic;
  }

  /** Returns where to go on with the partitions whose offsets are out of range. */
  Map<TopicPartition, Position> recoverFromOutOfRange(OffsetOutOfRangeException error) {
    List<TopicPartition> partitions = List.copyOf(error.partitions());
    Map<TopicPartition, Long> starts =
        cluster.offsets(partitions, OffsetSpec.earliest(), READ_UNCOMMITTED);
    Map<TopicPartition, Long> ends =
        cluster.offsets(partitions, OffsetSpec.latest(), READ_UNCOMMITTED);
    Map<TopicPartition, OffsetAndMetadata> divergent =
        error instanceof LogTruncationException truncation
            ? truncation.divergentOffsets()
            : Map.of();
    Map<TopicPartition, Position> positions = new HashMap<>();
    error
        .offsetOutOfRangePartitions()
        .forEach(
            (partition, wanted) -> {
              long start = requireNonNull(starts.get(partition));
              long end = requireNonNull(ends.get(partition));
              positions.put(
                  partition,
                  (startedAtZero.remove(partition) && wanted == 0)
                      ? logStart(partition, start)
                      : recoverFromOutOfRange(
                          partition, wanted, start, end, divergent.get(partition)));
            });
    return positions;
  }

  /** {@code divergent} is the offset to which the log was truncated, if Kafka can tell. */
  static Position recoverFromOutOfRange(
      TopicPartition partition,
      long wanted,
      long start,
      long end,
      @Nullable OffsetAndMetadata divergent) {
    if (wanted < start) {
      LOG.warn(
          "RECORDS LOST: offsets {} to {} of {} were deleted before they were processed; raise the topic's retention",
          wanted,
          start - 1,
          partition);
      return Position.uncommitted(start, start - wanted);
    }
    if (divergent != null) {
      LOG.warn(
          "RECORDS LOST: Kafka truncated {} from offset {} to {}, as an unclean leader election does. Send the records that have no outcome again",
          partition,
          wanted,
          divergent.offset());
      return new Position(divergent, /* mustBeCommitted= */ true, wanted - divergent.offset());
    }
    LOG.warn(
        "RECORDS LOST: the offset {} of {} is not used, because the log ends at {}. Either Kafka truncated the log, or the offset belongs to another log. The partition is read from its start, so records may be processed again",
        wanted,
        partition,
        end);
    return Position.uncommitted(start, Math.max(1, wanted - end));
  }

  private static Position logStart(TopicPartition partition, long start) {
    if (start > 0) {
      LOG.warn(
          "The group has no offset for {}, and Kafka has already deleted the records before offset {}",
          partition,
          start);
    }
    return Position.uncommitted(start, 0);
  }
}
