package dev.hideseek.cluster;

import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Kafka is unreachable, refuses us or lacks a topic. The message says which, and holds no secret.
 * Mistakes in settings are reported as Kafka's {@link ConfigException}.
 */
public final class ClusterException extends KafkaException {
  /** Creates the exception with a message for people. */
  public ClusterException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
