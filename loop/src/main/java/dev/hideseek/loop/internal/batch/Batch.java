package dev.hideseek.loop.internal.batch;

import static java.util.stream.Collectors.toSet;

import dev.hideseek.cluster.internal.TopicMetadata;
import dev.hideseek.loop.internal.monitor.Counters;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The bookkeeping for a worker's work since its last commit: the offsets to commit, the counts, and
 * the state of the records that were sent. Under exactly-once, a batch is one Kafka transaction.
 *
 * <p>After a failure, the worker replaces this object with an empty one. The failed batch is never
 * counted, even if its commit did reach Kafka and only the response was lost.
 */
public final class Batch {
  private final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();

  /** This batch's counts. They are added to the loop's totals only after the commit. */
  private final Counters counters = new Counters();

  /** The errors that the producer has reported for this batch's records. */
  private final SendFailures sendFailures = new SendFailures();

  private final Set<SentRecord> unacknowledgedReplies = ConcurrentHashMap.newKeySet();
  private final Map<TopicPartition, TopicMetadata> replyPartitions = new HashMap<>();

  /** The latest input record. Its offset goes into the map later, to save a lookup per record. */
  private @Nullable ConsumerRecord<?, ?> lastRecord;

  private boolean open;
  private boolean hasStartOffsets;
  private long openedAt;
  private int inputRecords;
  private long sentBytes;
  private long heapBytes;
  private long oldestTimestamp = Long.MAX_VALUE;

  /**
   * Opens the batch, unless it is already open. A batch is open from the moment it has polled
   * records or a start offset, and its age counts from then. The Kafka transaction begins later,
   * when the writer first uses a producer.
   */
  public void open(long nowNanos) {
    if (!open) {
      open = true;
      openedAt = nowNanos;
    }
  }

  public boolean isOpen() {
    return open;
  }

  public Duration age(long nowNanos) {
    return Duration.ofNanos(open ? nowNanos - openedAt : 0);
  }

  /** Notes that the record's outcome has been sent, so that the commit moves past the record. */
  public void addInputRecord(ConsumerRecord<?, ?> record) {
    if (lastRecord != null && lastRecord.partition() != record.partition()) {
      storeLastOffset();
    }
    lastRecord = record;
    inputRecords++;
    if (record.timestamp() >= 0) {
      oldestTimestamp = Math.min(oldestTimestamp, record.timestamp());
    }
  }

  /** Sets a partition's offset, for example to move it past transaction markers. */
  public void setOffset(TopicPartition partition, OffsetAndMetadata offset) {
    storeLastOffset();
    offsets.put(partition, offset);
  }

  /**
   * Sets a start offset that the loop has not committed yet. That is the beginning of a partition
   * that has no offset, or the place to go on after an offset was out of range. The worker commits
   * it before it handles another record, so a group that has written output always has offsets.
   *
   * @param lostRecords how many offsets Kafka deleted before they could be read
   */
  public void setStartOffset(
      TopicPartition partition, OffsetAndMetadata offset, long lostRecords, long nowNanos) {
    open(nowNanos);
    setOffset(partition, offset);
    counters.countLostRecords(lostRecords);
    hasStartOffsets = true;
  }

  public boolean hasStartOffsets() {
    return hasStartOffsets;
  }

  /** Returns the next offset to read, for each partition that has moved. */
  public Map<TopicPartition, OffsetAndMetadata> offsets() {
    storeLastOffset();
    return offsets;
  }

  /**
   * Notes a record that is about to be sent. The returned {@link SentRecord} describes it, and is
   * also the producer's {@code Callback}, which calls {@link #onSendCompleted}. If an earlier
   * record of the batch has failed, this throws that failure.
   */
  public SentRecord addSentRecord(
      SentRecord.Kind kind,
      ConsumerRecord<?, ?> input,
      ProducerRecord<byte[], byte[]> record,
      int bytes) {
    sendFailures.throwIfAny();
    SentRecord sent =
        new SentRecord(
            kind,
            record.topic(),
            record.partition(),
            input.partition(),
            input.offset(),
            input.timestamp(),
            bytes,
            this);
    if (kind == SentRecord.Kind.REPLY) {
      unacknowledgedReplies.add(sent);
    }
    sentBytes += bytes;
    heapBytes += RecordSizes.heapOverheadBytes(record.headers());
    return sent;
  }

  /** The producer's I/O thread calls this when a record has been written or has failed. */
  void onSendCompleted(SentRecord sent, @Nullable Exception error) {
    if (sent.kind() == SentRecord.Kind.REPLY) {
      unacknowledgedReplies.remove(sent);
    }
    if (error != null) {
      sendFailures.add(sent, error);
    }
  }

  public SendFailures sendFailures() {
    return sendFailures;
  }

  public void addReplyPartition(TopicMetadata topic, int partition) {
    replyPartitions.put(new TopicPartition(topic.name(), partition), topic);
  }

  /** Returns the partitions that got replies, each with its topic's metadata at that time. */
  public Map<TopicPartition, TopicMetadata> replyPartitions() {
    return replyPartitions;
  }

  /** Any thread may call this. */
  public Set<String> topicsOfUnacknowledgedReplies() {
    return unacknowledgedReplies.stream().map(SentRecord::topic).collect(toSet());
  }

  public Counters counters() {
    return counters;
  }

  /** Returns null if no record had a timestamp. The age is 0 if the producer's clock is ahead. */
  public @Nullable Duration oldestRecordAge(Instant now) {
    return oldestTimestamp == Long.MAX_VALUE
        ? null
        : Duration.ofMillis(Math.max(0, now.toEpochMilli() - oldestTimestamp));
  }

  public long openedAt() {
    return openedAt;
  }

  int inputRecords() {
    return inputRecords;
  }

  long sentBytes() {
    return sentBytes;
  }

  /** Returns the heap that the producer needs for the records' objects, outside its buffer. */
  long heapBytes() {
    return heapBytes;
  }

  private void storeLastOffset() {
    if (lastRecord != null) {
      offsets.put(
          new TopicPartition(lastRecord.topic(), lastRecord.partition()),
          new OffsetAndMetadata(lastRecord.offset() + 1, lastRecord.leaderEpoch(), ""));
      lastRecord = null;
    }
  }
}
