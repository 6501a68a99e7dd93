package dev.hideseek.cluster.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toMap;

import dev.hideseek.cluster.ClusterException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads topic metadata and offsets from a cluster, through a blocking wrapper around Kafka's admin
 * client.
 *
 * <p>Unlike a producer's metadata requests, these requests never auto-create a topic. A failure is
 * thrown as a {@link ClusterException}. This class is thread-safe.
 */
public final class Cluster implements AutoCloseable {
  private static final long RETRY_NANOS = MILLISECONDS.toNanos(20);

  private final Connection connection;
  private final Admin admin;
  private final Function<Map<String, Object>, Consumer<?, ?>> newConsumer;
  private final Clock clock;

  public Cluster(Connection connection) {
    this(
        connection,
        connection.clients().admin(),
        config ->
            connection
                .clients()
                .consumer(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()),
        Clock.SYSTEM);
  }

  public Cluster(
      Connection connection,
      Admin admin,
      Function<Map<String, Object>, Consumer<?, ?>> newConsumer,
      Clock clock) {
    this.newConsumer = newConsumer;
    this.connection = connection;
    this.admin = admin;
    this.clock = clock;
  }

  public Connection connection() {
    return connection;
  }

  public String id() {
    return await(admin.describeCluster().clusterId());
  }

  /** Describes a topic that must exist. */
  public TopicMetadata topic(String name) {
    TopicMetadata metadata = find(name);
    if (metadata == null) {
      throw missingTopic(name);
    }
    return metadata;
  }

  public @Nullable TopicMetadata find(String name) {
    return describe(List.of(name)).get(name);
  }

  /**
   * Describes the topics in one request. The result keeps their order, and omits missing topics.
   */
  public Map<String, TopicMetadata> describe(Collection<String> names) {
    return describe(names, /* skipDenied= */ false);
  }

  /** Like {@link #describe}, but also omits the topics that an ACL hides. */
  public Map<String, TopicMetadata> describeAllowed(Collection<String> names) {
    return describe(names, /* skipDenied= */ true);
  }

  /** Requests the topic's current id without blocking. The future fails if the topic is missing. */
  public KafkaFuture<Uuid> idOf(String topic) {
    return requireNonNull(admin.describeTopics(List.of(topic)).topicNameValues().get(topic))
        .thenApply(TopicDescription::topicId);
  }

  /** Tells whether there are several brokers, on version 2 of the transaction protocol or later. */
  public boolean usesTransactionsV2WithSeveralBrokers() {
    return await(admin.describeCluster().nodes()).size() > 1
        && requestUnlessDenied(admin -> admin.describeFeatures().featureMetadata())
            .map(features -> features.finalizedFeatures().get("transaction.version"))
            .filter(version -> version.maxVersionLevel() >= 2)
            .isPresent();
  }

  /** Returns the config of a topic or a broker, unless an ACL hides it. */
  public Optional<Config> config(ConfigResource resource) {
    return requestUnlessDenied(admin -> admin.describeConfigs(List.of(resource)).all())
        .map(configs -> configs.get(resource));
  }

  /** Creates those of the topics that are missing, and waits until they can be used. */
  public void create(List<String> names, int partitions, Optional<Short> replicationFactor) {
    for (String name : names) {
      if (find(name) == null) {
        create(new NewTopic(name, Optional.of(partitions), replicationFactor));
      }
    }
    long deadline = clock.getAsLong() + connection.timeout().toNanos();
    while (names.stream().anyMatch(name -> find(name) == null) && clock.getAsLong() < deadline) {
      clock.pause(RETRY_NANOS);
    }
  }

  public Map<TopicPartition, Long> starts(TopicMetadata topic) {
    return offsets(topic, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** Returns the end offset of each partition, including the records of open transactions. */
  public Map<TopicPartition, Long> ends(TopicMetadata topic) {
    return offsets(topic, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** Returns the last stable offset of each partition. No transaction is open before it. */
  public Map<TopicPartition, Long> stableEnds(TopicMetadata topic) {
    return offsets(topic, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
  }

  /** Returns the group's committed offsets on this topic, for the partitions that have one. */
  public Map<TopicPartition, Long> committed(String group, TopicMetadata topic) {
    Map<TopicPartition, Long> committed = new HashMap<>();
    await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
        .forEach(
            (partition, offset) -> {
              if (offset != null
                  && partition.topic().equals(topic.name())
                  && topic.isUsableOffset(offset)) {
                committed.put(partition, offset.offset());
              }
            });
    return committed;
  }

  /**
   * Returns what the group has committed for these partitions, once no open transaction can change
   * it.
   *
   * <p>This uses a consumer of its own. The admin client would log a warning for each unstable
   * partition at each attempt. A consumer that also fetches would remember the offsets' leader
   * epochs, and after a move to another cluster those make it ignore the real leaders.
   */
  public Map<TopicPartition, OffsetAndMetadata> stableOffsets(
      String group, Collection<TopicPartition> partitions, Duration timeout) {
    Consumer<?, ?> consumer = newConsumer.apply(connection.clients().offsetFetcherConfig(group));
    try {
      Map<TopicPartition, OffsetAndMetadata> offsets =
          new HashMap<>(consumer.committed(Set.copyOf(partitions), timeout));
      offsets.values().removeIf(Objects::isNull);
      return offsets;
    } catch (org.apache.kafka.common.errors.TimeoutException e) {
      throw new ClusterException(
          "the last committed offsets of the group "
              + LogText.escape(group)
              + " cannot be determined, because a transaction holds them open or the group"
              + " coordinator does not answer",
          null);
    } catch (InterruptException e) {
      throw e;
    } catch (KafkaException e) {
      throw explain(e);
    } finally {
      consumer.close();
    }
  }

  /** Lists one offset for each partition. If that fails, the error names those with no leader. */
  public Map<TopicPartition, Long> offsets(
      TopicMetadata topic, OffsetSpec spec, IsolationLevel level) {
    try {
      return offsets(topic.all(), spec, level);
    } catch (ClusterException e) {
      if (topic.leaderless().isEmpty()
          || !Causes.include(e, org.apache.kafka.common.errors.TimeoutException.class)) {
        throw e;
      }
      throw new ClusterException(
          "Kafka at "
              + connection.address()
              + " has no leader for "
              + Partitions.describe(topic.name(), topic.leaderless())
              + "; bring back the brokers that hold the replicas",
          e);
    }
  }

  /**
   * Lists one offset for each of these partitions, which may belong to several topics. A partition
   * that was deleted or has no leader makes the request time out.
   */
  public Map<TopicPartition, Long> offsets(
      List<TopicPartition> partitions, OffsetSpec spec, IsolationLevel level) {
    Map<TopicPartition, OffsetSpec> request = partitions.stream().collect(toMap(p -> p, p -> spec));
    return await(admin.listOffsets(request, new ListOffsetsOptions(level)).all())
        .entrySet()
        .stream()
        .collect(toMap(Map.Entry::getKey, found -> found.getValue().offset()));
  }

  /** Sends any admin request, and waits for its result. */
  public <T> T request(Function<Admin, KafkaFuture<T>> call) {
    return await(call.apply(admin));
  }

  /**
   * Like {@link #request}, but returns nothing if an ACL denies the call or the cluster does not
   * support it.
   */
  public <T> Optional<T> requestUnlessDenied(Function<Admin, KafkaFuture<T>> call) {
    try {
      return Optional.of(request(call));
    } catch (ClusterException e) {
      if (isDeniedOrUnsupported(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  public ClusterException missingTopic(String name) {
    return new ClusterException(
        "Kafka at "
            + connection.address()
            + " has no topic "
            + name
            + "; create it"
            + connection
                .messageStyle()
                .choose(", or start `hideseek serve --create-topics`", " first"),
        null);
  }

  private Map<String, TopicMetadata> describe(Collection<String> names, boolean skipDenied) {
    Map<String, TopicMetadata> metadata = new LinkedHashMap<>();
    if (names.isEmpty()) {
      return metadata;
    }
    // The id is requested each time, because a fail-over can put another cluster at the address.
    KafkaFuture<String> clusterId = admin.describeCluster().clusterId();
    Map<String, KafkaFuture<TopicDescription>> responses =
        admin
            .describeTopics(names, new DescribeTopicsOptions().includeAuthorizedOperations(true))
            .topicNameValues();
    List<TopicDescription> topics = new ArrayList<>();
    for (String name : names) {
      try {
        topics.add(await(requireNonNull(responses.get(name))));
      } catch (ClusterException e) {
        if (!isMissing(e) && !(skipDenied && isDeniedOrUnsupported(e))) {
          throw withTopicName(name, e);
        }
      }
    }
    // A request that an ACL denies would add a line to the broker's log each time.
    Map<ConfigResource, KafkaFuture<Config>> configs =
        admin
            .describeConfigs(
                topics.stream()
                    .filter(topic -> TopicMetadata.allows(topic, AclOperation.DESCRIBE_CONFIGS))
                    .map(Cluster::resource)
                    .toList())
            .values();
    for (TopicDescription topic : topics) {
      KafkaFuture<Config> response = configs.get(resource(topic));
      try {
        Config config =
            response == null ? null : requestUnlessDenied(unused -> response).orElse(null);
        metadata.put(
            topic.name(),
            TopicMetadata.of(topic, requireNonNullElse(await(clusterId), ""), config));
      } catch (ClusterException e) {
        if (!isMissing(e)) {
          throw e;
        }
      }
    }
    return metadata;
  }

  private static ConfigResource resource(TopicDescription topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
  }

  private static boolean isMissing(ClusterException error) {
    return Causes.include(error, UnknownTopicOrPartitionException.class);
  }

  private static boolean isDeniedOrUnsupported(ClusterException error) {
    return Causes.include(error, AuthorizationException.class)
        || Causes.include(error, UnsupportedVersionException.class);
  }

  private void create(NewTopic topic) {
    try {
      await(admin.createTopics(List.of(topic)).all());
    } catch (ClusterException e) {
      if (!Causes.include(e, TopicExistsException.class)) {
        throw withTopicName(topic.name(), e);
      }
    }
  }

  /** The admin client's authorization error does not name the topic. */
  private KafkaException withTopicName(String topic, ClusterException error) {
    return Causes.include(error, TopicAuthorizationException.class)
        ? connection.explain(new TopicAuthorizationException(Set.of(topic)))
        : error;
  }

  /** Waits for the result of an admin request. */
  public <T> T await(KafkaFuture<T> response) {
    try {
      return response.get(connection.timeout().toMillis(), MILLISECONDS);
    } catch (ExecutionException e) {
      throw explain(e);
    } catch (TimeoutException e) {
      throw explain(new org.apache.kafka.common.errors.TimeoutException(e));
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private KafkaException explain(Throwable error) {
    return AdvertisedAddresses.explain(error, admin, connection)
        .orElseGet(() -> connection.explain(error));
  }
}
