package dev.hideseek.loop.internal.input;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.hideseek.cluster.internal.Clients;
import dev.hideseek.loop.internal.batch.Batch;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A worker's consumer. It polls the input topic, hands out the polled records one at a time, and
 * seeks when the worker must go back. The consumer has {@code isolation.level=read_committed} and
 * {@code enable.auto.commit=false}.
 */
public final class InputReader {
  /** A busy worker polls this often, because a rebalance waits for every member to poll. */
  private static final long POLL_INTERVAL_NANOS = SECONDS.toNanos(1);

  /** A worker that cannot connect leaves the group after this time without a poll. */
  private static final long POLL_OVERDUE_NANOS = SECONDS.toNanos(20);

  /** The records that one poll returned for one partition. */
  private static final class PolledPartition {
    final TopicPartition partition;
    final List<ConsumerRecord<byte[], byte[]>> records;

    /** The offset after these records, and after any transaction markers that follow them. */
    final OffsetAndMetadata endOffset;

    int nextIndex;

    PolledPartition(
        TopicPartition partition,
        List<ConsumerRecord<byte[], byte[]>> records,
        OffsetAndMetadata endOffset) {
      this.partition = partition;
      this.records = records;
      this.endOffset = endOffset;
    }

    boolean hasNext() {
      return nextIndex < records.size();
    }

    List<ConsumerRecord<byte[], byte[]>> recordsFrom(int index) {
      return records.subList(index, records.size());
    }
  }

  private final Supplier<Consumer<byte[], byte[]>> newConsumer;

  /** Ends a poll early when its records fill their part of the heap. */
  private final PollSizeLimiter pollSizeLimiter;

  /** Notices by the topic's id if the input topic has been deleted and created again. */
  private final InputTopic topic;

  /** Asks Kafka where to start: at the committed offset, or at the beginning of the partition. */
  private final StartPositions startPositions;

  private final LongSupplier nanoClock;

  /**
   * Gives each partition a time slice, called a turn, so that one partition's backlog cannot starve
   * the others. It measures the polls, because a turn is longer where fetches are slow.
   */
  private final PartitionTurns partitionTurns;

  /** The partitions that are paused until their next record is retried, each with its back-off. */
  private final RetryingPartitions retryingPartitions;

  private final Deque<PolledPartition> polled = new ArrayDeque<>();
  private Consumer<byte[], byte[]> consumer;
  private boolean consumerIsClosed;

  /** The time of the last poll of any kind, including one that only served rebalances. */
  private long lastPollAt;

  /** The consumers from {@code newConsumer} must use the limiter as their deserializer. */
  public InputReader(
      Supplier<Consumer<byte[], byte[]>> newConsumer,
      PollSizeLimiter pollSizeLimiter,
      InputTopic topic,
      StartPositions startPositions,
      LongSupplier nanoClock) {
    this.newConsumer = newConsumer;
    this.pollSizeLimiter = pollSizeLimiter;
    this.topic = topic;
    this.startPositions = startPositions;
    this.nanoClock = nanoClock;
    partitionTurns = new PartitionTurns(nanoClock);
    retryingPartitions = new RetryingPartitions(nanoClock);
    consumer = newConsumer.get();
    lastPollAt = nanoClock.getAsLong();
  }

  /**
   * Subscribes to the input topic. If the consumer is already subscribed, this does nothing, so
   * connecting again after a failure causes no rebalance.
   */
  public void subscribe(ConsumerRebalanceListener listener) {
    if (consumerIsClosed) {
      consumer = newConsumer.get();
      consumerIsClosed = false;
    }
    if (consumer.subscription().isEmpty()) {
      consumer.subscribe(List.of(topic.metadata().name()), listener);
    }
  }

  /** Polls, and tells whether there were records. Then {@link #next} hands them out. */
  public boolean poll(Duration timeout) {
    consumer.resume(retryingPartitions.takePartitionsToResume());
    long startedAt = nanoClock.getAsLong();
    boolean gotRecords = pollConsumer(retryingPartitions.shortenToNextRetry(timeout));
    partitionTurns.onPoll(startedAt, gotRecords);
    return gotRecords;
  }

  /** Keeps a worker with a slow handler in its group, without fetching more records. */
  public void pollOnlyForRebalances() {
    if (nanoClock.getAsLong() - lastPollAt >= POLL_INTERVAL_NANOS) {
      Set<TopicPartition> fetching = new HashSet<>(consumer.assignment());
      fetching.removeAll(consumer.paused());
      consumer.pause(fetching);
      boolean unused = pollConsumer(Duration.ZERO);
      fetching.retainAll(consumer.assignment());
      consumer.resume(fetching);
    }
  }

  /**
   * Returns the next polled record, or null if there is none. After a partition's last record, it
   * moves the batch's offset past any transaction markers, which would otherwise count as lag.
   */
  public @Nullable ConsumerRecord<byte[], byte[]> next(Batch batch) {
    for (PolledPartition current = polled.peek(); current != null; current = polled.peek()) {
      if (current.hasNext()) {
        if (current.nextIndex == 0) {
          partitionTurns.start(current.partition);
        }
        return current.records.get(current.nextIndex++);
      }
      batch.setOffset(current.partition, current.endOffset);
      polled.remove();
    }
    return null;
  }

  /**
   * Pauses the partition of the record that {@link #next} has just returned, and seeks back to that
   * record. Returns the record and the polled records behind it.
   *
   * @param degradesHealth whether the loop's health shows this worker as failing while the record
   *     waits
   */
  public List<ConsumerRecord<byte[], byte[]>> retryLater(
      ConsumerRecord<?, ?> record, boolean degradesHealth) {
    PolledPartition current = polled.remove();
    consumer.seek(
        current.partition, new OffsetAndMetadata(record.offset(), record.leaderEpoch(), ""));
    consumer.pause(List.of(current.partition));
    retryingPartitions.add(current.partition, record.offset(), degradesHealth);
    return current.recordsFrom(current.nextIndex - 1);
  }

  /** Tells whether {@link #next} has a record to return or an offset to move. */
  public boolean hasPolledData() {
    return !polled.isEmpty();
  }

  public boolean hasUnprocessedRecords() {
    return polled.stream().anyMatch(PolledPartition::hasNext);
  }

  public List<ConsumerRecord<byte[], byte[]>> unprocessedRecords() {
    return polled.stream().flatMap(part -> part.recordsFrom(part.nextIndex).stream()).toList();
  }

  /** Tells whether a record waits for a retry that makes this worker count as failing. */
  public boolean hasRetryThatDegradesHealth() {
    return retryingPartitions.hasRetryThatDegradesHealth();
  }

  /**
   * Tells whether no partition is known to have lag, except those that wait for a retry. With no
   * backlog left, it also ends the current partition's turn.
   */
  public boolean isCaughtUp() {
    for (TopicPartition partition : consumer.assignment()) {
      if (consumer.currentLag(partition).orElse(0) > 0 && !retryingPartitions.contains(partition)) {
        return false;
      }
    }
    partitionTurns.reset();
    return true;
  }

  /**
   * Adds the ids of the topic and its cluster to the offsets' metadata, so that a re-created topic
   * does not use the offsets.
   */
  public Map<TopicPartition, OffsetAndMetadata> withTopicIdInMetadata(
      Map<TopicPartition, OffsetAndMetadata> offsets) {
    Map<TopicPartition, OffsetAndMetadata> tagged = new HashMap<>(offsets);
    tagged.replaceAll((partition, offset) -> topic.metadata().withOffsetMetadata(offset));
    return tagged;
  }

  /**
   * Updates the reader after a commit. Partitions take turns. If the current partition's time is
   * up, its remaining polled records are dropped and fetched again later, so that the others go
   * next.
   */
  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {
    // The group has offsets now. If they are missing later, Kafka may have expired them.
    startPositions.enableCheckForExpiredOffsets(topic.metadata());
    // A retry and its back-off end when the committed offset has passed the retried record.
    retryingPartitions.removeCommitted(offsets);
    PolledPartition current = polled.peek();
    OffsetAndMetadata committed = current == null ? null : offsets.get(current.partition);
    if (current == null || committed == null || current.nextIndex == 0) {
      return;
    }
    if (consumer.assignment().size() > 1 && partitionTurns.endIfOver()) {
      // The seek makes the consumer drop what it has fetched for this partition.
      consumer.seek(current.partition, committed);
      polled.remove();
    } else if (committed.offset() == current.endOffset.offset()) {
      // All of the partition's polled records are committed.
      polled.remove();
    }
  }

  /**
   * Seeks to the group's committed offsets. It first waits until they are stable, which means that
   * no open transaction can change them. A partition that has no offset starts at its beginning,
   * and that offset goes into the batch as a start offset.
   */
  public void seekToCommittedOffsets(Collection<TopicPartition> partitions, Batch batch) {
    if (!partitions.isEmpty()) {
      seek(startPositions.fetchStableOffsets(topic.metadata(), partitions), batch);
    }
  }

  /** Seeks to offsets that the log has, after retention or a truncation removed the wanted ones. */
  public void seekToValidOffsets(OffsetOutOfRangeException error, Batch batch) {
    throwIfTopicWasRecreated();
    Map<TopicPartition, StartPositions.Position> positions =
        startPositions.recoverFromOutOfRange(error);
    // The consumer may have kept this error through a rebalance.
    positions.keySet().retainAll(consumer.assignment());
    seek(positions, batch);
  }

  /** Discards what was polled from these partitions, and the retries that were planned for them. */
  public void discardPolledRecords(Collection<TopicPartition> partitions) {
    polled.removeIf(part -> partitions.contains(part.partition));
    retryingPartitions.removeAll(partitions);
    partitionTurns.reset();
  }

  /** Drops the polled records and the planned retries, since all of them will be read again. */
  public void discardAllPolledRecords() {
    polled.clear();
    retryingPartitions.clear();
    partitionTurns.reset();
  }

  /**
   * Moves on to the new input topic if the old one was deleted and created again. That takes a new
   * consumer, because the old one's positions are not valid there.
   */
  public void switchTopicIfRecreated() {
    if (topic.switchIfRecreated()) {
      leaveGroup();
    }
  }

  /** Refreshes the topic's metadata, and fails if the topic was deleted and created again. */
  public void throwIfTopicWasRecreated() {
    topic.refreshAndThrowIfRecreated();
  }

  public boolean isPollOverdue() {
    return nanoClock.getAsLong() - lastPollAt >= POLL_OVERDUE_NANOS;
  }

  /** Closes the consumer. Even a static member leaves, so that others take over immediately. */
  public void leaveGroup() {
    if (!consumerIsClosed) {
      consumerIsClosed = true;
      CloseOptions options =
          CloseOptions.timeout(Clients.CLOSE_TIMEOUT)
              .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP);
      Utils.closeQuietly(() -> consumer.close(options), "the consumer");
    }
  }

  public Set<TopicPartition> assignment() {
    return consumer.assignment();
  }

  public Consumer<?, ?> consumer() {
    return consumer;
  }

  private boolean pollConsumer(Duration timeout) {
    pollSizeLimiter.startPoll();
    ConsumerRecords<byte[], byte[]> records;
    try {
      records = consumer.poll(timeout);
    } catch (OutOfMemoryError | KafkaException e) {
      PollSizeLimiter.throwIfOutOfMemory(e, consumer);
      throw e;
    } finally {
      lastPollAt = nanoClock.getAsLong();
    }
    Map<TopicPartition, OffsetAndMetadata> ends =
        new TreeMap<>(Comparator.comparingInt(TopicPartition::partition));
    ends.putAll(records.nextOffsets());
    for (TopicPartition partition : records.partitions()) {
      // A consumer interceptor that was written before Kafka 4 leaves nextOffsets() empty.
      ends.computeIfAbsent(partition, same -> new OffsetAndMetadata(consumer.position(same)));
    }
    // This always checks the cached topic id. If the poll read anything after a metadata update, it
    // also asks Kafka.
    topic.throwIfRecreated(/* pollReadAnything= */ !ends.isEmpty());
    ends.forEach((part, end) -> polled.add(new PolledPartition(part, records.records(part), end)));
    return !records.isEmpty();
  }

  private void seek(Map<TopicPartition, StartPositions.Position> positions, Batch batch) {
    discardPolledRecords(positions.keySet());
    consumer.resume(positions.keySet());
    positions.forEach(
        (partition, position) -> {
          consumer.seek(partition, position.offset());
          if (position.mustBeCommitted()) {
            batch.setStartOffset(
                partition, position.offset(), position.lostRecords(), nanoClock.getAsLong());
          }
        });
  }
}
