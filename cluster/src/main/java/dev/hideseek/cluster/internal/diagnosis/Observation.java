package dev.hideseek.cluster.internal.diagnosis;

import static java.util.Objects.requireNonNull;
import static org.apache.kafka.common.IsolationLevel.READ_COMMITTED;
import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.TopicFacts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * What Kafka says of a pipeline at one moment. Taking it needs only the right to describe the
 * topics and the group.
 *
 * @param topics those of the three that exist, by name
 * @param logs their partitions that have a leader, in order
 */
record Observation(Map<String, TopicFacts> topics, List<Log> logs, int members) {
  /**
   * One partition.
   *
   * @param position the next offset for the group to read; {@code end} on an output, or with no
   *     group
   * @param stable the offset at which the first open transaction begins, or {@code end}
   * @param lost how far the log's start has passed the group's offset
   * @param pastTheEnd whether the group's offset is one that the log has not reached
   */
  record Log(
      TopicPartition partition,
      long position,
      long stable,
      long end,
      long lost,
      boolean pastTheEnd,
      @Nullable String owner) {
    long lag() {
      return end - position;
    }

    long blocked() {
      return end - Math.max(stable, position);
    }

    boolean hasOpenTransaction() {
      return stable < end;
    }

    boolean hasReadableQueries() {
      return position < stable;
    }
  }

  /** With no group, nothing is asked about one. */
  static Observation take(
      Cluster cluster,
      Supplier<Map<String, TopicFacts>> topics,
      String queries,
      @Nullable String group,
      boolean groupsWork) {
    try {
      return takeOnce(cluster, topics.get(), queries, group, groupsWork);
    } catch (ClusterException e) {
      if (Causes.include(e, UnknownTopicOrPartitionException.class)) {
        // A topic was deleted between two calls.
        return takeOnce(cluster, topics.get(), queries, group, groupsWork);
      }
      throw e;
    }
  }

  /** Tells whether something has joined the group, or has written outcomes. */
  boolean showsAProcessor(String queriesTopic) {
    return members > 0
        || logs.stream()
            .anyMatch(log -> log.end > 0 && !log.partition.topic().equals(queriesTopic));
  }

  List<Log> logsOf(String topic) {
    return logs.stream().filter(log -> log.partition.topic().equals(topic)).toList();
  }

  private static Observation takeOnce(
      Cluster cluster,
      Map<String, TopicFacts> topics,
      String queriesTopic,
      @Nullable String group,
      boolean groupsWork) {
    List<TopicPartition> led =
        topics.values().stream().flatMap(topic -> topic.led().stream()).toList();
    // Offsets only grow. In this order, growth between the calls never looks like a loss or an open
    // transaction.
    TopicFacts queries = topics.get(queriesTopic);
    Map<TopicPartition, Long> starts =
        cluster.offsets(
            led.stream().filter(partition -> partition.topic().equals(queriesTopic)).toList(),
            OffsetSpec.earliest(),
            READ_UNCOMMITTED);
    Map<TopicPartition, Long> committed =
        group == null || !groupsWork || queries == null
            ? Map.of()
            : cluster.committed(group, queries);
    Map<TopicPartition, Long> ends = cluster.offsets(led, OffsetSpec.latest(), READ_UNCOMMITTED);
    Map<TopicPartition, Long> stableEnds =
        cluster.offsets(led, OffsetSpec.latest(), READ_COMMITTED);

    Collection<MemberDescription> members =
        group == null || !groupsWork ? List.of() : members(cluster, group);
    Map<TopicPartition, String> owners = new HashMap<>();
    for (MemberDescription member : members) {
      String owner = member.clientId() + "@" + member.host().replaceFirst("^/", "");
      member.assignment().topicPartitions().forEach(partition -> owners.put(partition, owner));
    }

    List<Log> logs = new ArrayList<>();
    for (TopicPartition partition : led) {
      long end = requireNonNull(ends.get(partition));
      long start = Math.min(starts.getOrDefault(partition, end), end);
      long stable = Math.min(requireNonNull(stableEnds.get(partition)), end);
      boolean read = group != null && partition.topic().equals(queriesTopic);
      long offset = read ? committed.getOrDefault(partition, start) : end;
      // The processor begins again at the start if its offset is outside the log.
      long position = offset < start || offset > end ? start : offset;
      logs.add(
          new Log(
              partition,
              position,
              stable,
              end,
              Math.max(0, start - offset),
              offset > end,
              owners.get(partition)));
    }
    return new Observation(topics, logs, members.size());
  }

  private static Collection<MemberDescription> members(Cluster cluster, String group) {
    try {
      return requireNonNull(
              cluster.ask(admin -> admin.describeConsumerGroups(List.of(group)).all()).get(group))
          .members();
    } catch (ClusterException e) {
      if (Causes.include(e, GroupIdNotFoundException.class)) {
        return List.of();
      }
      throw e;
    }
  }
}
