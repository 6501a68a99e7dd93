package dev.hideseek.consumer.internal.loop;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.Clients;
import dev.hideseek.consumer.ProcessorException;
import dev.hideseek.consumer.internal.loop.ResumePoints.Point;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/** A worker's consumer: what it reads next, and whose turn it is. */
final class Input implements AutoCloseable {
  /** Hears what happens to the topic and its partitions. */
  interface Listener extends ConsumerRebalanceListener {
    /** The partition goes on at an offset that the group has not committed. */
    void onMoved(TopicPartition partition, OffsetAndMetadata offset, long lostQueries);

    /** The offsets that were read so far were another topic's. */
    void onTopicReplaced();
  }

  private static final long POSTPONEMENT_NANOS = MILLISECONDS.toNanos(250);

  private final Supplier<Consumer<byte[], ByteBuffer>> newConsumer;
  private final PollGuard guard;
  private final QueriesTopic topic;
  private final ResumePoints points;
  private final LongSupplier nanoClock;
  private final Turns turns;
  private final Map<TopicPartition, Long> postponedAt = new HashMap<>();
  private Consumer<byte[], ByteBuffer> consumer;
  private boolean fenced;

  /** {@code newConsumer} makes one that deserializes with the guard. */
  Input(
      Supplier<Consumer<byte[], ByteBuffer>> newConsumer,
      PollGuard guard,
      QueriesTopic topic,
      ResumePoints points,
      LongSupplier nanoClock) {
    this.newConsumer = newConsumer;
    this.guard = guard;
    this.topic = topic;
    this.points = points;
    this.nanoClock = nanoClock;
    turns = new Turns(nanoClock);
    consumer = newConsumer.get();
  }

  /**
   * Starts an attempt at the committed offsets. The consumer stays, so there is no rebalance;
   * unless it is fenced, or the topic is a new one, for which its positions and leader epochs would
   * be wrong.
   */
  void connect(Listener listener) {
    topic.adopt(
        () -> {
          replaceConsumer();
          listener.onTopicReplaced();
        });
    if (fenced) {
      replaceConsumer();
    }
    if (consumer.subscription().isEmpty()) {
      consumer.subscribe(List.of(topic.facts().name()), listener);
    }
    rewind(consumer.assignment(), listener);
  }

  /** A fenced consumer cannot join again, so the next attempt gets a new one. */
  void markFenced() {
    fenced = true;
  }

  /** Starts on partitions that the group has just assigned. */
  void assigned(Collection<TopicPartition> partitions, Listener listener) {
    topic.refresh();
    rewind(partitions, listener);
  }

  /** Goes back to the committed offsets, which neither an abort nor an assignment does. */
  private void rewind(Collection<TopicPartition> partitions, Listener listener) {
    turns.reset();
    postponedAt.clear();
    consumer.resume(consumer.paused());
    if (!partitions.isEmpty()) {
      // The fallback for a partition with no offset and no leader. It asks Kafka nothing yet.
      consumer.seekToBeginning(partitions);
      seek(points.committed(topic.facts(), partitions), listener);
    }
  }

  /** Fails if the topic turns out to have been deleted. */
  ConsumerRecords<byte[], ByteBuffer> poll(Duration timeout, Listener listener) {
    long start = nanoClock.getAsLong();
    postponedAt.forEach(
        (partition, at) -> {
          if (start - at >= POSTPONEMENT_NANOS && consumer.paused().contains(partition)) {
            consumer.resume(List.of(partition));
          }
        });
    guard.startPoll();
    try {
      ConsumerRecords<byte[], ByteBuffer> records = consumer.poll(timeout);
      turns.polled(start, records.isEmpty());
      topic.check();
      return records;
    } catch (OffsetOutOfRangeException gap) {
      topic.awaitCheck();
      seek(points.after(gap), listener);
      return ConsumerRecords.empty();
    } catch (OutOfMemoryError | KafkaException e) {
      if (!Causes.include(e, OutOfMemoryError.class)) {
        throw e;
      }
      throw new ProcessorException(
          "the records at "
              + positions()
              + " do not fit the heap once unpacked; give it more, or lower max.poll.records",
          e);
    }
  }

  /**
   * Returns, for each partition that the poll moved, where it stands after these records. That is
   * also past transaction markers and aborted records, which would otherwise count as lag.
   */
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
    postponedAt.remove(partition);
  }

  /**
   * Lets the other partitions go next, if this one has had its turn. The seek drops what was
   * fetched of it, so the caller must drop the rest of its records too.
   */
  boolean endTurnIfOver(TopicPartition partition, OffsetAndMetadata next) {
    boolean over = turns.endIfOver(consumer.assignment().size());
    if (over) {
      consumer.seek(partition, next);
    }
    return over;
  }

  /** Leaves the partition alone for a moment, and then reads it again from this offset. */
  void postpone(TopicPartition partition, OffsetAndMetadata next) {
    consumer.seek(partition, next);
    consumer.pause(List.of(partition));
    postponedAt.put(partition, nanoClock.getAsLong());
  }

  boolean hasPostponed() {
    return !postponedAt.isEmpty();
  }

  /** Tells whether all that can be answered now has been read, which also ends the turn. */
  boolean isCaughtUp() {
    for (TopicPartition partition : consumer.assignment()) {
      if (consumer.currentLag(partition).orElse(0) > 0 && !postponedAt.containsKey(partition)) {
        return false;
      }
    }
    turns.reset();
    return true;
  }

  /** Waits until it is sure which topic the offsets belong to, and marks them with its id. */
  Map<TopicPartition, OffsetAndMetadata> mark(Map<TopicPartition, OffsetAndMetadata> offsets) {
    topic.awaitCheck();
    Map<TopicPartition, OffsetAndMetadata> marked = new HashMap<>(offsets);
    marked.replaceAll((partition, offset) -> topic.facts().mark(offset));
    return marked;
  }

  Consumer<?, ?> member() {
    return consumer;
  }

  /** Leaves the group even as a static member, so that others take over at once. */
  @Override
  public void close() {
    consumer.close(
        CloseOptions.timeout(Clients.CLOSE_TIMEOUT)
            .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
  }

  private void replaceConsumer() {
    Consumer<byte[], ByteBuffer> next = newConsumer.get();
    Utils.closeQuietly(this, "a replaced consumer");
    consumer = next;
    fenced = false;
  }

  private void seek(Map<TopicPartition, Point> to, Listener listener) {
    to.forEach(
        (partition, point) -> {
          consumer.seek(partition, point.offset());
          if (!point.isCommitted()) {
            listener.onMoved(partition, point.offset(), point.lost());
          }
        });
  }

  private String positions() {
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
