package dev.hideseek.consumer.internal.processor;

import static java.util.Objects.requireNonNull;

import dev.hideseek.cluster.internal.Clients;
import dev.hideseek.consumer.ProcessorException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.NoOffsetForPartitionException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.WakeupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread's consumer: what to read next, and where to read from when that is in doubt. */
final class Inbox implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);
  private static final Duration LOOKUP_TIMEOUT = Duration.ofSeconds(10);

  private final Settings settings;
  private final Consumer<byte[], ByteBuffer> consumer;

  Inbox(ClientSettings clients) {
    settings = clients.settings();
    consumer = settings.connection().clients().consumer(clients.consumer());
  }

  void subscribe(ConsumerRebalanceListener listener) {
    consumer.subscribe(List.of(settings.topics().queries()), listener);
  }

  ConsumerRecords<byte[], ByteBuffer> poll(Duration timeout) {
    try {
      return consumer.poll(timeout);
    } catch (WakeupException e) {
      return ConsumerRecords.empty();
    } catch (NoOffsetForPartitionException e) {
      return new ConsumerRecords<>(Map.of(), startOver(e.partitions()));
    } catch (OffsetOutOfRangeException e) {
      return new ConsumerRecords<>(Map.of(), passGap(e));
    } catch (FencedInstanceIdException e) {
      throw new ProcessorException(
          "another process took over the instance id "
              + settings.instanceId()
              + "; each needs its own",
          e);
    } catch (OutOfMemoryError e) {
      throw new ProcessorException(
          "the records at "
              + places()
              + " do not fit the heap once unpacked; give it more, or lower max.poll.records",
          e);
    }
  }

  /**
   * Goes back to the committed offsets, which an abort does not do.
   *
   * @return where the partitions start that have no committed offset
   */
  Map<TopicPartition, OffsetAndMetadata> rewind() {
    Set<TopicPartition> unknown = new HashSet<>(consumer.assignment());
    if (!unknown.isEmpty()) {
      consumer
          .committed(Set.copyOf(unknown), LOOKUP_TIMEOUT)
          .forEach(
              (partition, offset) -> {
                if (offset != null) {
                  consumer.seek(partition, offset);
                  unknown.remove(partition);
                }
              });
    }
    return startOver(unknown);
  }

  boolean isCaughtUp() {
    for (TopicPartition partition : consumer.assignment()) {
      if (consumer.currentLag(partition).orElse(0) > 0) {
        return false;
      }
    }
    return true;
  }

  ConsumerGroupMetadata membership() {
    return consumer.groupMetadata();
  }

  void wakeUp() {
    consumer.wakeup();
  }

  Stream<? extends Metric> metrics() {
    return consumer.metrics().values().stream();
  }

  /** Leaves the group even as a static member, so that others take over at once. */
  @Override
  public void close() {
    consumer.close(
        CloseOptions.timeout(Clients.CLOSE_TIMEOUT)
            .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
  }

  private Map<TopicPartition, OffsetAndMetadata> startOver(Set<TopicPartition> partitions) {
    Map<TopicPartition, OffsetAndMetadata> starts = seekToStart(partitions);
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

  private Map<TopicPartition, OffsetAndMetadata> passGap(OffsetOutOfRangeException gap) {
    Map<TopicPartition, OffsetAndMetadata> resumed = new HashMap<>(seekToStart(gap.partitions()));
    if (gap instanceof LogTruncationException truncation) {
      truncation.divergentOffsets().forEach(consumer::seek);
      resumed.putAll(truncation.divergentOffsets());
    }
    resumed.forEach(
        (partition, next) -> {
          long wanted = requireNonNull(gap.offsetOutOfRangePartitions().get(partition));
          if (wanted < next.offset()) {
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

  private Map<TopicPartition, OffsetAndMetadata> seekToStart(Set<TopicPartition> partitions) {
    if (partitions.isEmpty()) {
      // To the consumer, no partitions would mean all of them.
      return Map.of();
    }
    Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
    consumer
        .beginningOffsets(partitions, LOOKUP_TIMEOUT)
        .forEach(
            (partition, start) -> {
              consumer.seek(partition, start);
              starts.put(partition, new OffsetAndMetadata(start));
            });
    return starts;
  }

  private String places() {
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
}
