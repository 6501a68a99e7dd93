package dev.hideseek.consumer.internal.loop;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.TopicFacts;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a group that has no offsets its first ones, where it is not to start at the beginning. */
final class StartOffsets {
  private static final Instant LAST_TIMESTAMP = Instant.ofEpochMilli(Long.MAX_VALUE);

  private static final Logger LOG = LoggerFactory.getLogger(StartOffsets.class);

  private StartOffsets() {}

  /**
   * Commits them for all partitions at once. A partition that is added later has no offset, and so
   * starts at its beginning.
   */
  static void commit(Settings settings, Instant from, TopicFacts queries, Cluster cluster) {
    try (Consumer<byte[], ByteBuffer> consumer =
        settings.connection().clients().reader(Map.of("group.id", settings.group()))) {
      // The ends come first, so that a query that arrives in between is not passed over.
      Map<TopicPartition, Long> ends = consumer.endOffsets(queries.all());
      long millis =
          from.isBefore(Instant.EPOCH)
              ? 0
              : Collections.min(List.of(from, LAST_TIMESTAMP)).toEpochMilli();
      Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
      consumer
          .offsetsForTimes(queries.all().stream().collect(toMap(p -> p, p -> millis)))
          .forEach(
              (partition, first) ->
                  starts.put(
                      partition,
                      queries.mark(
                          new OffsetAndMetadata(
                              first != null
                                  ? first.offset()
                                  : requireNonNull(ends.get(partition))))));
      consumer.commitSync(starts);
      LOG.info(
          "The group {} is new, and starts at {}",
          settings.group(),
          millis == Long.MAX_VALUE ? "the end" : from);
    } catch (CommitFailedException e) {
      // Kafka takes such offsets only while the group has no member.
      if (cluster.committed(settings.group(), queries).isEmpty()) {
        throw new ClusterException(
            "the group "
                + settings.group()
                + " already has a member, so --start-from cannot place it",
            e);
      }
    } catch (KafkaException e) {
      throw settings.connection().explain(e);
    }
  }
}
