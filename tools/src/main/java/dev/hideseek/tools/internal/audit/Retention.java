package dev.hideseek.tools.internal.audit;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** The records that retention took from one output topic, each of which can excuse one query. */
final class Retention {
  private final List<TopicPartition> trimmed;
  private long removed;

  Retention(Map<TopicPartition, Long> starts) {
    trimmed =
        starts.entrySet().stream()
            .filter(start -> start.getValue() > 0)
            .map(Map.Entry::getKey)
            .toList();
    removed = starts.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Outcomes are written in the queries' order, so a removed one precedes those that are left. */
  boolean explains(long queryOffset, Map<TopicPartition, Long> firstSurvivors) {
    if (removed > 0
        && trimmed.stream()
            .anyMatch(
                partition ->
                    queryOffset < firstSurvivors.getOrDefault(partition, Long.MAX_VALUE))) {
      removed--;
      return true;
    }
    return false;
  }
}
