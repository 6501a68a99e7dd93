package dev.hideseek.loop.internal.output;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.TopicMetadata;
import dev.hideseek.loop.LoopException;
import dev.hideseek.loop.internal.batch.SentRecord;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the records that a broker rejected as invalid or too large, so that the next attempt
 * does not fail on the same record.
 */
final class RejectedRecords {
  /** A size limit that was learned from an error expires, because someone may raise it. */
  private static final long LEARNED_LIMIT_NANOS = MINUTES.toNanos(5);

  /** The timestamp tells the record from one at the same offset of a re-created input topic. */
  private record Key(
      SentRecord.Kind kind, int inputPartition, long inputOffset, long inputTimestamp) {}

  /** The rejection applies only to a record of at least {@code minBytes}. */
  private record Rejection(String reason, int minBytes) {}

  private record LearnedLimit(int bytes, SentRecord.Kind kind, int rejectedBytes, long learnedAt) {}

  private final String inputTopic;
  private final LongSupplier nanoClock;
  private final Map<Key, Rejection> rejections = new HashMap<>();
  private final Map<String, LearnedLimit> limits = new HashMap<>();

  RejectedRecords(String inputTopic, LongSupplier nanoClock) {
    this.inputTopic = inputTopic;
    this.nanoClock = nanoClock;
  }

  /**
   * Notes the record that made a batch fail, if the error was about the record itself.
   *
   * @throws LoopException if the record is a dead letter that truncation cannot save
   */
  void add(SentRecord record, Exception error) {
    boolean tooLarge =
        error instanceof RecordTooLargeException || error instanceof RecordBatchTooLargeException;
    if (!tooLarge && !(error instanceof InvalidRecordException)) {
      return;
    }
    String reason = record.topic() + " rejected the record: " + Causes.rootMessage(error);
    int nextLimit = record.bytes() - 1;
    if (record.kind() == SentRecord.Kind.DEAD_LETTER) {
      int minLimit = DeadLetterRecords.maxBytesOfFullyTruncatedRecord(inputTopic);
      if (!tooLarge || record.bytes() <= minLimit) {
        throw DeadLetterRecords.unwritable(
            inputTopic, record.inputPartition(), record.inputOffset(), reason);
      }
      nextLimit = Math.max(minLimit, record.bytes() / 2);
    } else {
      rejections.put(
          new Key(
              record.kind(),
              record.inputPartition(),
              record.inputOffset(),
              record.inputTimestamp()),
          new Rejection(reason, tooLarge ? record.bytes() : 0));
    }
    if (tooLarge) {
      limits.put(
          record.topic(),
          new LearnedLimit(nextLimit, record.kind(), record.bytes(), nanoClock.getAsLong()));
    }
  }

  /**
   * Returns why this input record's output or reply was rejected, or null if it was not. A smaller
   * record than the one that was too large, such as the reply for a dead letter, may still fit.
   */
  @Nullable String reason(SentRecord.Kind kind, ConsumerRecord<?, ?> input, int bytes) {
    Rejection rejection =
        rejections.isEmpty()
            ? null
            : rejections.get(new Key(kind, input.partition(), input.offset(), input.timestamp()));
    return rejection == null || bytes < rejection.minBytes ? null : rejection.reason;
  }

  /**
   * Returns the size of the largest record to send to this topic. If an ACL hides the topic's
   * limit, there is none until the broker has rejected a record.
   */
  int configuredOrLearnedMaxBytes(TopicMetadata topic) {
    int configured = topic.configHidden() ? Integer.MAX_VALUE : topic.maxBytes();
    LearnedLimit learned = limits.get(topic.name());
    if (learned == null) {
      return configured;
    }
    // A proxy, for example, can have a lower limit than the topic shows. A rejected output then
    // becomes a dead letter, but a rejected dead letter must shrink, or it would fail for ever.
    boolean isNeeded =
        topic.configHidden()
            || (learned.kind == SentRecord.Kind.DEAD_LETTER && learned.rejectedBytes <= configured);
    if (!isNeeded || nanoClock.getAsLong() - learned.learnedAt >= LEARNED_LIMIT_NANOS) {
      limits.remove(topic.name());
      return configured;
    }
    return learned.bytes;
  }

  /** Forgets the records before these offsets, because they will not be processed again. */
  void removeCommitted(Map<TopicPartition, OffsetAndMetadata> committed) {
    rejections
        .keySet()
        .removeIf(
            key -> {
              OffsetAndMetadata next =
                  committed.get(new TopicPartition(inputTopic, key.inputPartition));
              return next != null && key.inputOffset < next.offset();
            });
  }
}
