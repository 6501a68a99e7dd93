package dev.hideseek.consumer.internal.loop;

import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.Clients;
import dev.hideseek.consumer.ProcessorException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;

/** A thread's consumer: what to read next. */
final class Inbox implements AutoCloseable {
  private final Positions positions;
  private final PollGuard guard;
  private final Turns turns = new Turns();
  private final Consumer<byte[], ByteBuffer> consumer;

  private boolean caughtUp = true;

  Inbox(
      ClientSettings clients,
      Positions positions,
      ClientMetrics metrics,
      ConsumerRebalanceListener listener) {
    this.positions = positions;
    guard = new PollGuard(clients.heapShare());
    consumer = clients.consumer(guard);
    metrics.add(consumer.metrics());
    consumer.subscribe(List.of(clients.settings().topics().queries()), listener);
  }

  /** Fails rather than return records of a topic that was created again under the consumer. */
  ConsumerRecords<byte[], ByteBuffer> poll(Duration timeout) {
    long start = System.nanoTime();
    guard.startPoll();
    try {
      ConsumerRecords<byte[], ByteBuffer> records = consumer.poll(timeout);
      turns.polled(caughtUp ? 0 : System.nanoTime() - start, records.isEmpty());
      // A fetch names its topic by id, so only fresh metadata can lead the consumer to a new one.
      if (guard.takeMetadataUpdate()) {
        positions.requireSameTopic();
      }
      return records;
    } catch (WakeupException e) {
      return ConsumerRecords.empty();
    } catch (OffsetOutOfRangeException e) {
      return new ConsumerRecords<>(Map.of(), positions.passGap(consumer, e));
    } catch (OutOfMemoryError | KafkaException e) {
      if (!Causes.include(e, OutOfMemoryError.class)) {
        throw e;
      }
      throw new ProcessorException(
          "the records at "
              + Positions.describe(consumer)
              + " do not fit the heap once unpacked; give it more, or lower max.poll.records",
          e);
    }
  }

  /** Returns, for each partition that the poll moved, where it stands after these records. */
  Map<TopicPartition, OffsetAndMetadata> nextOffsets(ConsumerRecords<byte[], ByteBuffer> records) {
    Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>(records.nextOffsets());
    for (TopicPartition partition : records.partitions()) {
      // An interceptor from before Kafka 4 drops the consumer's own figures.
      next.computeIfAbsent(partition, moved -> new OffsetAndMetadata(consumer.position(moved)));
    }
    return next;
  }

  void startTurn(TopicPartition partition) {
    turns.start(partition);
  }

  /**
   * Lets the thread's other partitions go next, if this one has had its turn. The seek drops what
   * was fetched of it, so the caller must drop the rest of its records too.
   */
  boolean endTurnIfOver(TopicPartition partition, OffsetAndMetadata next) {
    if (!turns.isOver(consumer.assignment().size())) {
      return false;
    }
    consumer.seek(partition, next);
    turns.reset();
    return true;
  }

  /**
   * Goes back to the committed offsets, which an abort does not do.
   *
   * @return where the partitions start that have no committed offset
   */
  Map<TopicPartition, OffsetAndMetadata> rewind(Collection<TopicPartition> partitions) {
    // The time of a rebalance says nothing of the link.
    caughtUp = true;
    turns.reset();
    return positions.restore(consumer, partitions);
  }

  Map<TopicPartition, OffsetAndMetadata> rewindAll() {
    return rewind(consumer.assignment());
  }

  boolean isCaughtUp() {
    caughtUp = true;
    for (TopicPartition partition : consumer.assignment()) {
      if (consumer.currentLag(partition).orElse(0) > 0) {
        caughtUp = false;
        return false;
      }
    }
    turns.reset();
    return true;
  }

  OffsetAndMetadata mark(OffsetAndMetadata offset) {
    return positions.mark(offset);
  }

  ConsumerGroupMetadata membership() {
    return consumer.groupMetadata();
  }

  void wakeUp() {
    consumer.wakeup();
  }

  /** Leaves the group even as a static member, so that others take over at once. */
  @Override
  public void close() {
    consumer.close(
        CloseOptions.timeout(Clients.CLOSE_TIMEOUT)
            .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
  }
}
