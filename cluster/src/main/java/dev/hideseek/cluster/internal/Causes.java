package dev.hideseek.cluster.internal;

import static java.util.Objects.requireNonNullElse;

import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.jspecify.annotations.Nullable;

/** Searches the cause chain of an exception, because Kafka's client often wraps the real error. */
public final class Causes {
  private Causes() {}

  public static <T extends Throwable> @Nullable T find(Throwable error, Class<T> type) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (type.isInstance(cause)) {
        return type.cast(cause);
      }
    }
    return null;
  }

  public static boolean include(Throwable error, Class<? extends Throwable> type) {
    return find(error, type) != null;
  }

  /** Tells whether Kafka fenced a producer: another took its id, or its transaction timed out. */
  public static boolean isProducerFenced(Throwable error) {
    return include(error, ProducerFencedException.class)
        || include(error, InvalidProducerEpochException.class);
  }

  /** Returns the first line of the innermost message. */
  public static String rootMessage(Throwable error) {
    Throwable cause = error.getCause();
    if (cause != null && cause.getMessage() != null) {
      return rootMessage(cause);
    }
    return requireNonNullElse(error.getMessage(), error.toString()).lines().findFirst().orElse("");
  }

  /**
   * Returns a transactional producer's failure as a {@code KafkaException}. If a second error
   * follows a fatal one, such as a fencing, Kafka's producer throws {@code IllegalStateException}
   * from then on (KAFKA-14830). Only a new producer helps, as after a fencing.
   */
  public static KafkaException asKafkaException(RuntimeException failure) {
    return failure instanceof KafkaException kafka
        ? kafka
        : new KafkaException("the producer can no longer be used", failure);
  }
}
