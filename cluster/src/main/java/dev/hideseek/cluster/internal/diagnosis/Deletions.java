package dev.hideseek.cluster.internal.diagnosis;

import dev.hideseek.cluster.internal.TopicFacts;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Notices a queries topic that was deleted while queries waited, of which Kafka keeps no trace. */
final class Deletions {
  /** Long enough for a scrape of the metrics to see it. */
  private static final Duration SHOWN_FOR = Duration.ofMinutes(1);

  private @Nullable TopicFacts last;
  private long lastLag;
  private @Nullable Finding loss;
  private long noticedNanos;

  void update(Observation seen, String queriesTopic, long nanos) {
    TopicFacts topic = seen.topics().get(queriesTopic);
    boolean deleted =
        last != null
            && (topic == null
                || (topic.replaces(last) && topic.clusterId().equals(last.clusterId())));
    if (deleted && lastLag > 0) {
      loss = Finding.deletedWithQueries(queriesTopic, lastLag);
      noticedNanos = nanos;
    } else if (nanos - noticedNanos > SHOWN_FOR.toNanos()) {
      loss = null;
    }
    last = topic;
    lastLag = seen.logsOf(queriesTopic).stream().mapToLong(Observation.Log::lag).sum();
  }

  Optional<Finding> recentLoss() {
    return Optional.ofNullable(loss);
  }
}
