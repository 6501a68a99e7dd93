package dev.hideseek.consumer.internal.loop;

import static java.util.Objects.requireNonNull;

import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.TopicFacts;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows where to read from whenever that is in doubt: after a rebalance or a failure, when queries
 * are gone, and when the topic was deleted and created again.
 */
final class Positions {
  private static final Logger LOG = LoggerFactory.getLogger(Positions.class);

  /** Outlasts a killed process's transaction, which holds back the offsets until it times out. */
  private static final Duration LOOKUP_TIMEOUT = Duration.ofSeconds(25);

  private final String name;
  private final Cluster cluster;
  private final Totals totals;
  private @Nullable TopicFacts topic;

  Positions(String name, Cluster cluster, Totals totals) {
    this.name = name;
    this.cluster = cluster;
    this.totals = totals;
  }

  static String describe(Consumer<?, ?> consumer) {
    StringJoiner places = new StringJoiner(", ");
    for (TopicPartition partition : consumer.assignment()) {
      try {
        places.add(partition + " from offset " + consumer.position(partition, Duration.ZERO));
      } catch (KafkaException e) {
        places.add(partition.toString());
      }
    }
    return places.toString();
  }

  /** Marks an offset with the topic's id, so that it never counts for a later topic of the name. */
  OffsetAndMetadata mark(OffsetAndMetadata offset) {
    return requireNonNull(topic).mark(offset);
  }

  /** Fails once if the topic is a new one, since the consumer carries its old positions over. */
  TopicFacts requireSameTopic() {
    TopicFacts before = topic;
    TopicFacts now = cluster.topic(name);
    topic = now;
    if (before != null && !before.id().equals(now.id())) {
      LOG.warn(
          "{} was deleted and created again. The new topic is read from its start; queries that were still waiting in the old one are lost, so send them again",
          name);
      throw new KafkaException(name + " is a new topic");
    }
    return now;
  }

  /** Seeks to the committed offsets, and returns where the partitions start that have none. */
  Map<TopicPartition, OffsetAndMetadata> restore(
      Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
    TopicFacts facts = requireSameTopic();
    Set<TopicPartition> unknown = new HashSet<>(partitions);
    // A new topic may have fewer partitions, and the group has not yet taken the others away.
    unknown.removeIf(partition -> partition.partition() >= facts.partitions());
    if (unknown.isEmpty()) {
      return Map.of();
    }
    consumer
        .committed(Set.copyOf(unknown), LOOKUP_TIMEOUT)
        .forEach(
            (partition, offset) -> {
              if (offset != null && facts.owns(offset)) {
                consumer.seek(partition, offset);
                unknown.remove(partition);
              }
            });
    Map<TopicPartition, OffsetAndMetadata> starts = seekToStart(consumer, unknown);
    starts.forEach(
        (partition, start) -> {
          if (start.offset() > 0) {
            LOG.warn(
                "The group has no offset for {}, whose queries before offset {} are gone from Kafka",
                partition,
                start.offset());
          }
        });
    return starts;
  }

  /** Goes on after offsets that Kafka no longer has, and returns where. */
  Map<TopicPartition, OffsetAndMetadata> passGap(
      Consumer<?, ?> consumer, OffsetOutOfRangeException gap) {
    requireSameTopic();
    Map<TopicPartition, OffsetAndMetadata> resumed = seekToStart(consumer, gap.partitions());
    if (gap instanceof LogTruncationException truncation) {
      truncation.divergentOffsets().forEach(consumer::seek);
      resumed.putAll(truncation.divergentOffsets());
    }
    resumed.forEach(
        (partition, next) -> {
          long wanted = requireNonNull(gap.offsetOutOfRangePartitions().get(partition));
          if (wanted < next.offset()) {
            totals.countLostQueries(next.offset() - wanted);
            LOG.warn(
                "QUERIES LOST: offsets {} to {} of {} were gone from Kafka before they were answered; raise the topic's retention",
                wanted,
                next.offset() - 1,
                partition);
          } else {
            LOG.warn(
                "QUERIES LOST: Kafka cut {} back from offset {}; going on at {}, so some queries may be answered again",
                partition,
                wanted,
                next.offset());
          }
        });
    return resumed;
  }

  private static Map<TopicPartition, OffsetAndMetadata> seekToStart(
      Consumer<?, ?> consumer, Set<TopicPartition> partitions) {
    Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
    if (!partitions.isEmpty()) {
      consumer
          .beginningOffsets(partitions, LOOKUP_TIMEOUT)
          .forEach((partition, start) -> starts.put(partition, new OffsetAndMetadata(start)));
    }
    starts.forEach(consumer::seek);
    return starts;
  }
}
