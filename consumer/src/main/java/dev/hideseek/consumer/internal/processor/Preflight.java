package dev.hideseek.consumer.internal.processor;

import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.TopicFacts;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks at the start that the topics can keep the guarantees. */
final class Preflight {
  private static final Logger LOG = LoggerFactory.getLogger(Preflight.class);

  private Preflight() {}

  /** Returns the queries topic. */
  static TopicFacts check(Settings settings, Cluster cluster) {
    TopicFacts queries = cluster.topic(settings.topics().queries());
    TopicFacts results = cluster.topic(settings.topics().results());
    TopicFacts deadLetters = cluster.topic(settings.topics().deadLetters());
    for (TopicFacts output : List.of(results, deadLetters)) {
      if (!output.writable()) {
        throw settings.connection().explain(new TopicAuthorizationException(Set.of(output.name())));
      }
      if (output.compacted()) {
        throw new ConfigException(
            "the topic "
                + output.name()
                + " is compacted, so Kafka would drop outcomes that share a key; set its cleanup.policy to delete");
      }
    }
    int needed = DeadLetters.smallestLimit(queries.name());
    if (deadLetters.maxBytes() < needed) {
      throw new ConfigException(
          "the topic "
              + deadLetters.name()
              + " takes "
              + deadLetters.maxBytes()
              + " bytes, too few for a dead letter; set its max.message.bytes to "
              + needed
              + " or more");
    }
    // Results come first here: another process may commit its first ones in between.
    boolean hasResults = cluster.stableEnds(results).values().stream().anyMatch(end -> end > 0);
    if (cluster.committed(settings.group(), queries).isEmpty() && hasResults) {
      LOG.warn(
          "{} holds results, but the group {} has no offsets. If they expired, the queries still in Kafka are answered again",
          results.name(),
          settings.group());
    }
    return queries;
  }
}
