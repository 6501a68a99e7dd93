package dev.hideseek.consumer.internal.delivery;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.TopicFacts;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What failed sends have taught, so that the next attempt does not fail in the same way. */
final class Refusals {
  private static final Logger LOG = LoggerFactory.getLogger(Refusals.class);
  private static final long SUSPENSION_NANOS = SECONDS.toNanos(60);

  /** A limit that was learned expires, since it may be raised. */
  private static final long LIMIT_NANOS = SECONDS.toNanos(300);

  private record Refused(Delivery.Kind kind, int partition, long offset) {}

  private record Limit(int bytes, long learnedAt) {}

  private final String queriesTopic;
  private final LongSupplier nanoClock;
  private final Map<Refused, String> reasons = new HashMap<>();
  private final Map<String, Limit> limits = new HashMap<>();
  private final Map<String, Long> suspendedAt = new HashMap<>();

  Refusals(String queriesTopic, LongSupplier nanoClock) {
    this.queriesTopic = queriesTopic;
    this.nanoClock = nanoClock;
  }

  /**
   * Learns from the send that failed a transaction.
   *
   * @throws ProcessorException if a dead letter cannot be written at all
   */
  void learn(Delivery delivery, Exception error) {
    long now = nanoClock.getAsLong();
    boolean tooLarge = error instanceof RecordTooLargeException;
    String reason = delivery.topic() + " refused the record: " + Causes.reason(error);
    if (!tooLarge && !(error instanceof InvalidRecordException)) {
      if (delivery.kind() == Delivery.Kind.REPLY
          && !(error instanceof ApplicationRecoverableException)) {
        LOG.warn("Skipping replies to {} for a minute: {}", delivery.topic(), Causes.reason(error));
        suspendedAt.put(delivery.topic(), now);
      }
    } else if (delivery.kind() != Delivery.Kind.DEAD_LETTER) {
      reasons.put(
          new Refused(delivery.kind(), delivery.queryPartition(), delivery.queryOffset()), reason);
      if (tooLarge) {
        limits.put(delivery.topic(), new Limit(delivery.bytes() - 1, now));
      }
    } else {
      int smallest = DeadLetters.smallestLimit(queriesTopic);
      if (!tooLarge || delivery.bytes() <= smallest) {
        throw DeadLetters.unwritable(
            queriesTopic, delivery.queryPartition(), delivery.queryOffset(), reason);
      }
      limits.put(delivery.topic(), new Limit(Math.max(smallest, delivery.bytes() / 2), now));
    }
  }

  /** Returns null unless this query's result or reply was refused. */
  @Nullable String reason(Delivery.Kind kind, ConsumerRecord<?, ?> query) {
    return reasons.isEmpty()
        ? null
        : reasons.get(new Refused(kind, query.partition(), query.offset()));
  }

  /**
   * Returns the largest record that the topic takes. What was learned counts only if that is
   * hidden.
   */
  int limit(TopicFacts topic) {
    Limit learned = topic.settingsHidden() ? limits.get(topic.name()) : null;
    return learned == null || nanoClock.getAsLong() - learned.learnedAt >= LIMIT_NANOS
        ? topic.maxBytes()
        : learned.bytes;
  }

  /** Tells whether this reply topic has lately failed a transaction. */
  boolean isSuspended(String topic) {
    Long since = suspendedAt.get(topic);
    return since != null && nanoClock.getAsLong() - since < SUSPENSION_NANOS;
  }

  void forgetQueries() {
    reasons.clear();
  }

  /** Forgets the records before these offsets, which will not be tried again. */
  void forgetBefore(Map<TopicPartition, OffsetAndMetadata> committed) {
    reasons
        .keySet()
        .removeIf(
            refused -> {
              OffsetAndMetadata next =
                  committed.get(new TopicPartition(queriesTopic, refused.partition));
              return next != null && refused.offset < next.offset();
            });
  }
}
