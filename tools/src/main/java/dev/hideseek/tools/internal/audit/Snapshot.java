package dev.hideseek.tools.internal.audit;

import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.cluster.internal.TopicFacts;
import dev.hideseek.schemas.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * A consistent point in the three topics. The order of asking makes it so: the outcome of every
 * query before the committed offsets was written before the outputs' ends were asked for.
 */
record Snapshot(
    Map<TopicPartition, Long> committed,
    Map<TopicPartition, Long> queryStarts,
    Map<TopicPartition, Long> queryEnds,
    Map<TopicPartition, Long> outputStarts,
    Map<TopicPartition, Long> outputEnds,
    boolean queriesCompacted) {
  static Snapshot take(Connection connection, Topics topics, String group) {
    try (Cluster cluster = new Cluster(connection)) {
      Map<TopicPartition, Long> committed =
          cluster.committed(group, cluster.topic(topics.queries()));
      TopicFacts queries = cluster.topic(topics.queries());
      Map<TopicPartition, Long> queryEnds = cluster.stableEnds(queries);
      Map<TopicPartition, Long> outputStarts = new HashMap<>();
      Map<TopicPartition, Long> outputEnds = new HashMap<>();
      for (String name : List.of(topics.results(), topics.deadLetters())) {
        TopicFacts output = cluster.topic(name);
        outputStarts.putAll(cluster.starts(output));
        outputEnds.putAll(cluster.ends(output));
      }
      return new Snapshot(
          committed,
          cluster.starts(queries),
          queryEnds,
          outputStarts,
          outputEnds,
          queries.compacted());
    }
  }
}
