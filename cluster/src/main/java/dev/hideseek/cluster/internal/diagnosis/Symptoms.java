package dev.hideseek.cluster.internal.diagnosis;

import dev.hideseek.cluster.internal.TopicFacts;
import dev.hideseek.cluster.internal.diagnosis.Observation.Log;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/**
 * Remembers since when each symptom has been seen. A healthy pipeline shows them all, but briefly.
 */
final class Symptoms {
  /** What is amiss on a partition. */
  enum Kind {
    UNAVAILABLE,
    OPEN_TRANSACTION,
    UNANSWERED
  }

  /** The offset tells one open transaction, or one waiting query, from the next. */
  record Symptom(Kind kind, TopicPartition partition, long offset) {}

  private Map<Symptom, Long> firstSeenNanos = new LinkedHashMap<>();
  private Map<TopicPartition, Long> positions = Map.of();
  private boolean moved;

  void update(Observation seen, String queriesTopic, long nanos) {
    // A member that commits on one partition is at work, and its others wait for their turn.
    Set<Optional<String>> busyOwners = new HashSet<>();
    Map<TopicPartition, Long> newPositions = new HashMap<>();
    for (Log log : seen.logsOf(queriesTopic)) {
      newPositions.put(log.partition(), log.position());
      if (log.lost() == 0
          && log.position() > positions.getOrDefault(log.partition(), Long.MAX_VALUE)) {
        busyOwners.add(Optional.ofNullable(log.owner()));
      }
    }
    positions = newPositions;
    moved = !busyOwners.isEmpty();

    List<Symptom> present = new ArrayList<>();
    for (TopicFacts topic : seen.topics().values()) {
      for (TopicPartition partition : topic.all()) {
        // With the settings hidden, too few in-sync replicas are only a guess.
        boolean needsReplicas = !topic.name().equals(queriesTopic) && !topic.settingsHidden();
        if (needsReplicas
            ? !topic.isAvailable(partition.partition())
            : topic.leaderless().contains(partition.partition())) {
          present.add(new Symptom(Kind.UNAVAILABLE, partition, 0));
        }
      }
    }
    for (Log log : seen.logs()) {
      if (log.hasOpenTransaction()) {
        present.add(new Symptom(Kind.OPEN_TRANSACTION, log.partition(), log.stable()));
      }
      if (log.hasReadableQueries() && !busyOwners.contains(Optional.ofNullable(log.owner()))) {
        present.add(new Symptom(Kind.UNANSWERED, log.partition(), log.position()));
      }
    }
    Map<Symptom, Long> earlier = firstSeenNanos;
    firstSeenNanos = new LinkedHashMap<>();
    present.forEach(symptom -> firstSeenNanos.put(symptom, earlier.getOrDefault(symptom, nanos)));
  }

  /** Tells whether the group committed between the last two observations. */
  boolean moved() {
    return moved;
  }

  /** Returns the present symptoms, and for how long each has been seen. */
  Map<Symptom, Duration> durations(long nanos) {
    Map<Symptom, Duration> durations = new LinkedHashMap<>();
    firstSeenNanos.forEach(
        (symptom, first) -> durations.put(symptom, Duration.ofNanos(nanos - first)));
    return durations;
  }
}
