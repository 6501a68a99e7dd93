package dev.hideseek.cluster.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toMap;

import dev.hideseek.cluster.ClusterException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/**
 * Asks a cluster about topics and offsets. Unlike a producer's metadata, asking creates no topic.
 * Every failure is a {@link ClusterException}. Safe across threads.
 */
public final class Cluster implements AutoCloseable {
  private static final long RETRY_NANOS = MILLISECONDS.toNanos(20);

  private final Connection connection;
  private final Admin admin;

  public Cluster(Connection connection) {
    this.connection = connection;
    this.admin = connection.clients().admin();
  }

  public String id() {
    return await(admin.describeCluster().clusterId());
  }

  /** Describes a topic that must exist. */
  public TopicFacts topic(String name) {
    TopicFacts facts = find(name);
    if (facts == null) {
      throw new ClusterException(
          "Kafka at "
              + connection.address()
              + " has no topic "
              + name
              + "; create it, or start `hideseek serve --create-topics`",
          null);
    }
    return facts;
  }

  public @Nullable TopicFacts find(String name) {
    DescribeTopicsOptions options = new DescribeTopicsOptions().includeAuthorizedOperations(true);
    try {
      TopicDescription description =
          requireNonNull(
              await(admin.describeTopics(List.of(name), options).allTopicNames()).get(name));
      // Asking in spite of an ACL would put a denial into the broker's log each time.
      Optional<Config> config =
          TopicFacts.allows(description, AclOperation.DESCRIBE_CONFIGS)
              ? config(new ConfigResource(ConfigResource.Type.TOPIC, name))
              : Optional.empty();
      return TopicFacts.of(description, config.orElse(null));
    } catch (ClusterException e) {
      if (Causes.include(e, UnknownTopicOrPartitionException.class)) {
        return null;
      }
      throw naming(name, e);
    }
  }

  /** Returns the settings of a topic or a broker, unless the cluster hides them. */
  public Optional<Config> config(ConfigResource resource) {
    return askIfAllowed(admin -> admin.describeConfigs(List.of(resource)).all())
        .map(configs -> configs.get(resource));
  }

  /** Returns the topics that we may know of. */
  public Set<String> topicNames() {
    return await(admin.listTopics().names());
  }

  /** Creates those of the topics that are missing, and waits until they can be used. */
  public void create(List<String> names, int partitions, Optional<Short> replicationFactor) {
    for (String name : names) {
      if (find(name) == null) {
        create(new NewTopic(name, Optional.of(partitions), replicationFactor));
      }
    }
    long deadline = System.nanoTime() + connection.timeout().toNanos();
    while (names.stream().anyMatch(name -> find(name) == null) && System.nanoTime() < deadline) {
      LockSupport.parkNanos(RETRY_NANOS);
    }
  }

  public Map<TopicPartition, Long> starts(TopicFacts topic) {
    return offsets(topic.all(), OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** Returns the ends of the partitions, open transactions included. */
  public Map<TopicPartition, Long> ends(TopicFacts topic) {
    return offsets(topic.all(), OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** Returns the offsets before which no transaction is open. */
  public Map<TopicPartition, Long> stableEnds(TopicFacts topic) {
    return offsets(topic.all(), OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
  }

  /** Returns the group's committed offsets on this topic, for the partitions that have one. */
  public Map<TopicPartition, Long> committed(String group, TopicFacts topic) {
    Map<TopicPartition, Long> committed = new HashMap<>();
    await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
        .forEach(
            (partition, offset) -> {
              if (offset != null && partition.topic().equals(topic.name()) && topic.owns(offset)) {
                committed.put(partition, offset.offset());
              }
            });
    return committed;
  }

  /** Returns one offset for each of these partitions, which may be of several topics. */
  public Map<TopicPartition, Long> offsets(
      List<TopicPartition> partitions, OffsetSpec spec, IsolationLevel level) {
    Map<TopicPartition, OffsetSpec> asked = partitions.stream().collect(toMap(p -> p, p -> spec));
    return await(admin.listOffsets(asked, new ListOffsetsOptions(level)).all()).entrySet().stream()
        .collect(toMap(Map.Entry::getKey, found -> found.getValue().offset()));
  }

  /** Makes any admin call, and waits for its answer. */
  public <T> T ask(Function<Admin, KafkaFuture<T>> call) {
    return await(call.apply(admin));
  }

  /** Like {@link #ask}, but empty if an ACL denies the call or the cluster does not support it. */
  public <T> Optional<T> askIfAllowed(Function<Admin, KafkaFuture<T>> call) {
    try {
      return Optional.of(ask(call));
    } catch (ClusterException e) {
      if (Causes.include(e, AuthorizationException.class)
          || Causes.include(e, UnsupportedVersionException.class)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private void create(NewTopic topic) {
    try {
      await(admin.createTopics(List.of(topic)).all());
    } catch (ClusterException e) {
      if (!Causes.include(e, TopicExistsException.class)) {
        throw naming(topic.name(), e);
      }
    }
  }

  /** Kafka's answer to an admin client leaves out which topic it denied. */
  private KafkaException naming(String topic, ClusterException error) {
    return Causes.include(error, TopicAuthorizationException.class)
        ? connection.explain(new TopicAuthorizationException(Set.of(topic)))
        : error;
  }

  private <T> T await(KafkaFuture<T> answer) {
    try {
      return answer.get(connection.timeout().toMillis(), MILLISECONDS);
    } catch (ExecutionException e) {
      throw connection.explain(e);
    } catch (TimeoutException e) {
      throw connection.explain(new org.apache.kafka.common.errors.TimeoutException(e));
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
