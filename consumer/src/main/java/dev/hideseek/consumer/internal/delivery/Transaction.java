package dev.hideseek.consumer.internal.delivery;

import dev.hideseek.consumer.internal.monitor.Tally;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * All that belongs to one commit: its offsets, counts, size and first failure. A transaction that
 * fails is dropped whole, so nothing of it is ever counted. Without Kafka's transactions, it is the
 * work between two offset commits.
 */
public final class Transaction {
  /** A record that could not be sent. */
  record Failure(Delivery delivery, Exception error) {}

  private final Output output;
  private final long begunAt;
  private final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
  private final Map<String, Integer> unflushedBytes = new HashMap<>();
  private final Tally tally = new Tally();
  private int records;
  private long bytes;
  private long heapBytes;
  private long oldestTimestamp = Long.MAX_VALUE;

  // The producer's own thread writes these two.
  private @Nullable Failure firstFailure;
  private boolean outcomeFailed;

  public Transaction(Output output, long nowNanos) {
    output.begin();
    this.output = output;
    begunAt = nowNanos;
  }

  /** Makes the commit move the partition's offset. */
  public void advance(TopicPartition partition, OffsetAndMetadata next) {
    offsets.put(partition, next);
  }

  public Map<TopicPartition, OffsetAndMetadata> offsets() {
    return offsets;
  }

  public Tally tally() {
    return tally;
  }

  public long begunAt() {
    return begunAt;
  }

  /** Returns the number of queries that it has answered. */
  public int records() {
    return records;
  }

  public long bytes() {
    return bytes;
  }

  /** Returns what the producer may hold for its records, beside their bytes. */
  public long heapBytes() {
    return heapBytes;
  }

  /** Returns null if no query had a timestamp. A producer's clock may be ahead of ours. */
  public @Nullable Duration oldestQueryAge() {
    return oldestTimestamp == Long.MAX_VALUE
        ? null
        : Duration.ofMillis(Math.max(0, System.currentTimeMillis() - oldestTimestamp));
  }

  void noteQuery(long timestamp) {
    records++;
    if (timestamp < oldestTimestamp && timestamp >= 0) {
      oldestTimestamp = timestamp;
    }
  }

  void send(
      Delivery.Kind kind,
      ConsumerRecord<?, ?> query,
      ProducerRecord<byte[], byte[]> record,
      int size) {
    output.send(
        record, new Delivery(kind, record.topic(), query.partition(), query.offset(), size, this));
    bytes += size;
    heapBytes += RecordSizes.onHeap(record.headers());
  }

  /**
   * Flushes if a record of this size could otherwise make a batch that is over the topic's limit.
   */
  void makeRoom(String topic, int size, int limit) {
    if (unflushedBytes.merge(topic, size, Integer::sum) > limit / 2) {
      output.flush();
      unflushedBytes.clear();
      unflushedBytes.put(topic, size);
    }
  }

  synchronized void sendFailed(Delivery delivery, Exception error) {
    // The other records in an invalid record's batch fail too, but not with an ApiException.
    if (firstFailure == null && error instanceof ApiException) {
      firstFailure = new Failure(delivery, error);
    }
    outcomeFailed |= delivery.kind() != Delivery.Kind.REPLY && error instanceof RetriableException;
  }

  /** Returns the send that made the others fail, or null if it was the cluster as a whole. */
  synchronized @Nullable Failure cause() {
    boolean outage =
        firstFailure != null && firstFailure.error instanceof RetriableException && outcomeFailed;
    return outage ? null : firstFailure;
  }
}
