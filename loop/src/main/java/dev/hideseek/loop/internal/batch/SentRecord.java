package dev.hideseek.loop.internal.batch;

import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The producer's callback for one record. It remembers the input record, so that a send error can
 * be traced back to it.
 *
 * @param partition null if the producer chooses the partition, which it never does for a reply
 * @param bytes the record's size, as a topic's {@code max.message.bytes} counts it
 */
public record SentRecord(
    Kind kind,
    String topic,
    @Nullable Integer partition,
    int inputPartition,
    long inputOffset,
    long inputTimestamp,
    int bytes,
    Batch batch)
    implements Callback {
  /** The kind of topic that the record goes to. */
  public enum Kind {
    OUTPUT,
    DEAD_LETTER,
    REPLY
  }

  @Override
  public void onCompletion(@Nullable RecordMetadata metadata, @Nullable Exception error) {
    batch.onSendCompleted(this, error);
  }
}
