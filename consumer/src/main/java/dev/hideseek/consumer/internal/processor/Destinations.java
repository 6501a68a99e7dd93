package dev.hideseek.consumer.internal.processor;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.TopicFacts;
import dev.hideseek.schemas.Topics;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * What the output topics take, from their settings and from what they have refused. Kafka fails a
 * whole transaction for one bad record, so each is checked here before it is sent.
 */
final class Destinations {
  private static final long FACTS_NANOS = SECONDS.toNanos(1);
  private static final long LESSON_NANOS = SECONDS.toNanos(300);

  private final ClientSettings clients;
  private final Topics topics;
  private final Cluster cluster;
  private final ReplyTopics replies;
  private final Map<Refused, String> refusals = new HashMap<>();
  private final Map<String, Lesson> learnedLimits = new HashMap<>();
  private int resultLimit;
  private int deadLetterLimit;
  private boolean resultsNeedKeys;
  private long refreshedAt;

  Destinations(ClientSettings clients, Cluster cluster) {
    this.clients = clients;
    this.topics = clients.settings().topics();
    this.cluster = cluster;
    this.replies = new ReplyTopics(clients.settings(), cluster);
  }

  void refresh() {
    TopicFacts results = cluster.topic(topics.results());
    resultLimit = limit(results);
    resultsNeedKeys = results.compacted();
    deadLetterLimit = limit(cluster.topic(topics.deadLetters()));
    refreshedAt = System.nanoTime();
  }

  ReplyTopics replies() {
    return replies;
  }

  int lowestLimit() {
    return Math.min(resultLimit, deadLetterLimit);
  }

  /** Returns the limit for a dead letter of this size, looked up again before it cuts one. */
  int deadLetterLimit(int bytes) {
    if (bytes > deadLetterLimit) {
      refreshIfStale();
    }
    return deadLetterLimit;
  }

  /** Returns why the results topic would not take this query's result, or null if it would. */
  @Nullable String objection(ConsumerRecord<byte[], ?> query, int bytes) {
    if (bytes > resultLimit || resultsNeedKeys) {
      refreshIfStale();
      if (bytes > resultLimit) {
        return "the result has "
            + bytes
            + " bytes; "
            + topics.results()
            + " takes at most "
            + resultLimit
            + ". Ask for waypoints, or raise the topic's max.message.bytes";
      }
      if (resultsNeedKeys && query.key() == null) {
        return "the query has no key; " + topics.results() + " is compacted and needs one";
      }
    }
    return refusal(Delivery.Kind.RESULT, query);
  }

  @Nullable String refusal(Delivery.Kind kind, ConsumerRecord<?, ?> query) {
    return refusals.isEmpty()
        ? null
        : refusals.get(new Refused(kind, query.partition(), query.offset()));
  }

  /** Makes sure that the next attempt does not fail on the same record. */
  void learnFrom(Delivery delivery, Exception error) {
    boolean tooLarge = error instanceof RecordTooLargeException;
    if (!tooLarge && !(error instanceof InvalidRecordException)) {
      if (delivery.kind() == Delivery.Kind.REPLY
          && !(error instanceof ApplicationRecoverableException)) {
        replies.suspend(delivery.topic(), error);
      }
      return;
    }
    String reason = delivery.topic() + " refused the record: " + Causes.reason(error);
    if (delivery.kind() == Delivery.Kind.DEAD_LETTER) {
      int smallest = DeadLetters.smallestLimit(topics.queries());
      if (!tooLarge || delivery.bytes() <= smallest) {
        throw DeadLetters.unwritable(
            topics.queries(), delivery.queryPartition(), delivery.queryOffset(), reason);
      }
      learnedLimits.put(
          delivery.topic(),
          new Lesson(Math.max(smallest, delivery.bytes() / 2), System.nanoTime()));
      return;
    }
    refusals.put(
        new Refused(delivery.kind(), delivery.queryPartition(), delivery.queryOffset()), reason);
    if (tooLarge && delivery.kind() == Delivery.Kind.RESULT) {
      learnedLimits.put(delivery.topic(), new Lesson(delivery.bytes() - 1, System.nanoTime()));
    }
  }

  void forgetRefusalsBefore(Map<TopicPartition, OffsetAndMetadata> committed) {
    refusals
        .keySet()
        .removeIf(
            refused -> {
              OffsetAndMetadata next =
                  committed.get(new TopicPartition(topics.queries(), refused.partition));
              return next != null && refused.offset < next.offset();
            });
  }

  private void refreshIfStale() {
    if (System.nanoTime() - refreshedAt > FACTS_NANOS) {
      refresh();
    }
  }

  /**
   * A learned limit stands in only for one that an ACL hides, and lapses in case that was raised.
   */
  private int limit(TopicFacts topic) {
    Lesson lesson = learnedLimits.get(topic.name());
    boolean learned =
        topic.settingsHidden()
            && lesson != null
            && System.nanoTime() - lesson.learnedAt < LESSON_NANOS;
    return Math.min(
        learned ? requireNonNull(lesson).limit : topic.maxBytes(), clients.largestRecord());
  }

  private record Refused(Delivery.Kind kind, int partition, long offset) {}

  private record Lesson(int limit, long learnedAt) {}
}
