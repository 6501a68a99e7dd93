package dev.hideseek.tools.internal;

import static java.util.stream.Collectors.toMap;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.cluster.internal.Partitions;
import dev.hideseek.cluster.internal.TopicFacts;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Reads the committed records between two sets of offsets, and then ends. */
public final class RangeReader implements AutoCloseable {
  private final Connection connection;
  private final Consumer<byte[], ByteBuffer> consumer;
  private final Map<TopicPartition, Long> unfinished;
  private final Map<TopicPartition, Long> ends;
  private long movedAt = System.nanoTime();
  private long remaining;

  public RangeReader(
      Connection connection, Map<TopicPartition, Long> starts, Map<TopicPartition, Long> ends) {
    this(connection, starts, ends, IsolationLevel.READ_COMMITTED);
  }

  /** With {@code READ_UNCOMMITTED} it also reads open and aborted transactions. */
  public RangeReader(
      Connection connection,
      Map<TopicPartition, Long> starts,
      Map<TopicPartition, Long> ends,
      IsolationLevel level) {
    this.connection = connection;
    this.ends = ends;
    unfinished = new HashMap<>(ends);
    consumer = connection.clients().reader(Map.of("isolation.level", level.toString()));
    consumer.assign(ends.keySet());
    ends.keySet()
        .forEach(partition -> consumer.seek(partition, starts.getOrDefault(partition, 0L)));
    notePositions();
  }

  /** Returns an offset for each partition that has a leader. */
  public static Map<TopicPartition, Long> ofLed(
      Cluster cluster, TopicFacts topic, OffsetSpec spec) {
    if (topic.led().isEmpty()) {
      requireAllLed(topic);
    }
    return cluster.offsets(topic.led(), spec, IsolationLevel.READ_COMMITTED);
  }

  /** Ends a command that has read the partitions with a leader, if there are others. */
  public static void requireAllLed(TopicFacts topic) {
    if (!topic.leaderless().isEmpty()) {
      throw new ClusterException(
          "could not read "
              + Partitions.describe(topic.name(), topic.leaderless())
              + " for want of a leader; try again when the brokers that hold the replicas are back",
          null);
    }
  }

  public static long size(Map<TopicPartition, Long> starts, Map<TopicPartition, Long> ends) {
    return ends.entrySet().stream()
        .mapToLong(end -> Math.max(0, end.getValue() - starts.getOrDefault(end.getKey(), 0L)))
        .sum();
  }

  public boolean hasMore() {
    return !unfinished.isEmpty();
  }

  /** Returns the offsets still to pass, which also count markers and aborted records. */
  public long remaining() {
    return remaining;
  }

  /** Returns the next records, or none for now; throws if nothing moved for the timeout. */
  public List<ConsumerRecord<byte[], ByteBuffer>> poll() {
    ConsumerRecords<byte[], ByteBuffer> polled = consumer.poll(Duration.ofMillis(100));
    List<ConsumerRecord<byte[], ByteBuffer>> inRange = new ArrayList<>(polled.count());
    for (TopicPartition partition : polled.partitions()) {
      long end = ends.getOrDefault(partition, 0L);
      polled.records(partition).stream()
          .filter(record -> record.offset() < end)
          .forEach(inRange::add);
    }
    long before = remaining;
    notePositions();
    if (remaining != before) {
      movedAt = System.nanoTime();
    } else if (System.nanoTime() - movedAt > connection.timeout().toNanos()) {
      throw new ClusterException(
          "Kafka at "
              + connection.address()
              + " sent nothing more from "
              + unfinished.keySet()
              + " in time; it is down, or a transaction is stuck open there",
          null);
    }
    return inRange;
  }

  /** Returns where a later reader would go on. */
  public Map<TopicPartition, OffsetAndMetadata> positions() {
    return ends.entrySet().stream()
        .collect(
            toMap(
                Map.Entry::getKey,
                end ->
                    new OffsetAndMetadata(
                        Math.min(end.getValue(), consumer.position(end.getKey())))));
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private void notePositions() {
    remaining = 0;
    for (var end : List.copyOf(unfinished.entrySet())) {
      long left = end.getValue() - consumer.position(end.getKey());
      if (left > 0) {
        remaining += left;
      } else {
        consumer.pause(List.of(end.getKey()));
        unfinished.remove(end.getKey());
      }
    }
  }
}
