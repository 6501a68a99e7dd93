package dev.hideseek.loop.simulation;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.Uuid;

/** A topic on one cluster, from its creation to its deletion. */
final class ModelTopic {
  static final int DEFAULT_MAX_BYTES = 1_048_588;

  final String name;
  final Uuid id;
  final List<PartitionLog> logs = new ArrayList<>();

  /** The topic's own id, followed by the ids of the topics that it was mirrored from. */
  final List<String> lineage = new ArrayList<>();

  int replicationFactor = 1;
  int minInsyncReplicas = 1;
  int maxBytes = DEFAULT_MAX_BYTES;

  /** A limit that the topic's config does not show, such as that of a proxy. */
  int unlistedMaxBytes = Integer.MAX_VALUE;

  boolean compacted;
  boolean deleted;

  /**
   * Whether a broker has told the loop the id of a deleted topic of this name, after this topic was
   * created. Kafka's consumer does not tell which topic it reads, so outcomes may then repeat.
   */
  boolean mistakenForItsPredecessor;

  /** Whether writes fail with a retriable error, although the metadata shows nothing wrong. */
  boolean rejectsWrites;

  /** Whether the broker rejects records with the header {@link ModelKafka#INVALID}. */
  boolean validatesRecords = true;

  ModelTopic(String name, Uuid id) {
    this.name = name;
    this.id = id;
    lineage.add(id.toString());
  }

  PartitionLog logOf(byte[] key) {
    return logs.get(BuiltInPartitioner.partitionForKey(key, logs.size()));
  }

  @Override
  public String toString() {
    return name;
  }
}
