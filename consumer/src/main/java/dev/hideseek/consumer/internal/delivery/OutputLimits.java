package dev.hideseek.consumer.internal.delivery;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.TopicFacts;
import dev.hideseek.schemas.Topics;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the results topic and the dead-letter topic take. */
public final class OutputLimits {
  private static final long REFRESH_NANOS = SECONDS.toNanos(1);
  private static final long LEARNED_LIMIT_NANOS = SECONDS.toNanos(300);

  private record LearnedLimit(int bytes, long learnedAt) {}

  private final Topics topics;
  private final Cluster cluster;
  private final int producerLimit;
  private final Map<String, LearnedLimit> learned = new HashMap<>();
  private int resultLimit;
  private int deadLetterLimit;
  private boolean resultsNeedKeys;
  private int resultPartitions;
  private int deadLetterPartitions;
  private long refreshedAt;

  /** {@code producerLimit} is the largest record that the producer takes, whatever the topic. */
  public OutputLimits(Topics topics, Cluster cluster, int producerLimit) {
    this.topics = topics;
    this.cluster = cluster;
    this.producerLimit = producerLimit;
  }

  /** Asks the cluster, and fails if one of the topics is missing. */
  public void refresh() {
    TopicFacts results = cluster.topic(topics.results());
    TopicFacts deadLetters = cluster.topic(topics.deadLetters());
    resultLimit = limit(results);
    resultsNeedKeys = results.compacted();
    deadLetterLimit = limit(deadLetters);
    resultPartitions = results.partitions();
    deadLetterPartitions = deadLetters.partitions();
    refreshedAt = System.nanoTime();
  }

  public int lowestLimit() {
    return Math.min(resultLimit, deadLetterLimit);
  }

  /** Returns the partitions of both topics together. */
  public int partitions() {
    return resultPartitions + deadLetterPartitions;
  }

  public int resultPartitions() {
    return resultPartitions;
  }

  /** Returns the limit for a dead letter of this size, looked up again before it cuts one. */
  int deadLetterLimit(int bytes) {
    if (bytes > deadLetterLimit) {
      refreshIfStale();
    }
    return deadLetterLimit;
  }

  /** Returns null if the results topic would take a result of this key and size. */
  @Nullable String whyResultIsRefused(byte @Nullable [] key, int bytes) {
    if (bytes <= resultLimit && !resultsNeedKeys) {
      return null;
    }
    refreshIfStale();
    if (bytes > resultLimit) {
      return "the result has "
          + bytes
          + " bytes; "
          + (resultLimit == producerLimit ? "the producer" : topics.results())
          + " takes at most "
          + resultLimit
          + ". Ask for waypoints, or raise "
          + (resultLimit == producerLimit ? "max.request.size" : "the topic's max.message.bytes");
    }
    return resultsNeedKeys && key == null
        ? "the query has no key; " + topics.results() + " is compacted and needs one"
        : null;
  }

  /** Notes a limit that a refusal has shown. It counts from the next {@link #refresh} on. */
  void learn(String topic, int bytes) {
    learned.put(topic, new LearnedLimit(bytes, System.nanoTime()));
  }

  private void refreshIfStale() {
    if (System.nanoTime() - refreshedAt > REFRESH_NANOS) {
      refresh();
    }
  }

  /**
   * A learned limit counts only while the real one is hidden. It expires, as that may be raised.
   */
  private int limit(TopicFacts topic) {
    LearnedLimit limit = learned.get(topic.name());
    if (topic.settingsHidden()
        && limit != null
        && System.nanoTime() - limit.learnedAt < LEARNED_LIMIT_NANOS) {
      return Math.min(limit.bytes, producerLimit);
    }
    return Math.min(topic.maxBytes(), producerLimit);
  }
}
