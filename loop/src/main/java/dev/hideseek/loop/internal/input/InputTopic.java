package dev.hideseek.loop.internal.input;

import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.TopicMetadata;
import dev.hideseek.loop.internal.topics.TopicMetadataCache;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices when the input topic is deleted and created again, or when the bootstrap address starts
 * to lead to another cluster. Kafka's consumer does not notice this. It would go on reading the new
 * topic at its old positions, and so skip records.
 *
 * <p>A fetch request names its topic by id, so the consumer can only reach a new topic after a
 * metadata update. After each update, this class asks Kafka for the topic's id before the worker
 * processes another record.
 */
public final class InputTopic {
  private static final Logger LOG = LoggerFactory.getLogger(InputTopic.class);

  private final Cluster cluster;
  private final TopicMetadataCache cache;
  private final BooleanSupplier takeMetadataUpdate;

  /** The topic to which the consumer's positions belong. */
  private TopicMetadata metadata;

  /** {@code takeMetadataUpdate} tells whether the consumer got metadata since the last call. */
  public InputTopic(Cluster cluster, TopicMetadataCache cache, BooleanSupplier takeMetadataUpdate) {
    this.cluster = cluster;
    this.cache = cache;
    this.takeMetadataUpdate = takeMetadataUpdate;
    metadata = cache.input();
  }

  TopicMetadata metadata() {
    return metadata;
  }

  /** Goes on with the topic that the cache has just fetched, and tells whether it is a new one. */
  boolean switchIfRecreated() {
    TopicMetadata old = metadata;
    metadata = cache.input();
    if (metadata.replaces(old)) {
      LOG.warn(
          metadata.clusterId().equals(old.clusterId())
              ? "{} was deleted and created again. The new topic is read from its start. Records that were still waiting in the old topic are lost, so send them again"
              : "{} is now on another cluster, and is read from the group's offsets there",
          metadata.name());
    }
    return metadata.replaces(old);
  }

  /** Fetches the topic's metadata, and fails if the topic is a new one. */
  void refreshAndThrowIfRecreated() {
    cache.refreshPipelineTopics();
    TopicMetadata latest = cache.input();
    requireId(latest.id());
    metadata = latest;
  }

  /**
   * Fails if the topic is a new one. It waits for Kafka only if the poll may have read from one.
   */
  void throwIfRecreated(boolean pollReadAnything) {
    requireId(cache.input().id());
    if (pollReadAnything && takeMetadataUpdate.getAsBoolean()) {
      requireId(cluster.await(cluster.idOf(metadata.name())));
    }
  }

  private void requireId(Uuid id) {
    if (metadata.differsFrom(id)) {
      throw new KafkaException(metadata.name() + " is a new topic");
    }
  }
}
