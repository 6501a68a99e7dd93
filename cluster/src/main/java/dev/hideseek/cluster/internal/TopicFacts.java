package dev.hideseek.cluster.internal;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.jspecify.annotations.Nullable;

/**
 * What the cluster tells about a topic.
 *
 * @param id tells a topic from an earlier one of the same name
 * @param maxBytes the largest batch that it takes; Kafka's default if an ACL hides the settings
 * @param leaderless the partitions that can be neither read nor written now
 * @param underMinIsr the partitions with too few in-sync replicas to be written now
 */
public record TopicFacts(
    String name,
    Uuid id,
    int partitions,
    int maxBytes,
    boolean compacted,
    boolean settingsHidden,
    boolean writable,
    List<Integer> leaderless,
    List<Integer> underMinIsr) {
  static final int DEFAULT_MAX_BYTES = 1_048_588;

  private static final String ID_MARK = "topicId=";

  static TopicFacts of(TopicDescription topic, @Nullable Config config) {
    int minIsr = Integer.parseInt(value(config, "min.insync.replicas", 1));
    long maxBytes =
        Math.min(
            Long.parseLong(value(config, "max.message.bytes", DEFAULT_MAX_BYTES)),
            Long.parseLong(value(config, "segment.bytes", Integer.MAX_VALUE)));
    return new TopicFacts(
        topic.name(),
        topic.topicId(),
        topic.partitions().size(),
        (int) maxBytes,
        value(config, "cleanup.policy", "delete").contains("compact"),
        config == null,
        allows(topic, AclOperation.WRITE),
        numbers(topic, p -> p.leader() == null || p.leader().isEmpty()),
        numbers(topic, p -> p.isr().size() < Math.min(minIsr, p.replicas().size())));
  }

  /** A cluster that does not list our rights is taken to allow everything. */
  static boolean allows(TopicDescription topic, AclOperation operation) {
    Set<AclOperation> allowed = topic.authorizedOperations();
    return allowed == null || allowed.isEmpty() || allowed.contains(operation);
  }

  public List<TopicPartition> all() {
    return IntStream.range(0, partitions).mapToObj(p -> new TopicPartition(name, p)).toList();
  }

  /** Returns the offset for a commit, marked with the topic's id. */
  public OffsetAndMetadata mark(OffsetAndMetadata offset) {
    return new OffsetAndMetadata(offset.offset(), offset.leaderEpoch(), ID_MARK + id);
  }

  /**
   * Tells whether a committed offset counts for this topic, and not for a deleted one of the same
   * name. Offsets from 0.1.0 and from Kafka's tools have no mark, and count.
   */
  public boolean owns(OffsetAndMetadata committed) {
    return !committed.metadata().startsWith(ID_MARK)
        || committed.metadata().startsWith(ID_MARK + id);
  }

  private static List<Integer> numbers(
      TopicDescription topic, Predicate<TopicPartitionInfo> which) {
    return topic.partitions().stream().filter(which).map(TopicPartitionInfo::partition).toList();
  }

  private static String value(@Nullable Config config, String name, Object otherwise) {
    ConfigEntry entry = config == null ? null : config.get(name);
    return entry == null || entry.value() == null ? otherwise.toString() : entry.value();
  }
}
