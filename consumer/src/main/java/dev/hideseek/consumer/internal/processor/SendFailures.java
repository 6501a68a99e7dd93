package dev.hideseek.consumer.internal.processor;

import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** Picks, from the many sends that fail once a transaction is doomed, the one that doomed it. */
final class SendFailures {
  record Failure(Delivery delivery, Exception error) {}

  private @Nullable Failure first;
  private boolean outcomeFailed;

  synchronized void add(Delivery delivery, Exception error) {
    // The batch mates of an invalid record fail too, perhaps before it, with a plain
    // KafkaException.
    if (first == null && error instanceof ApiException) {
      first = new Failure(delivery, error);
    }
    outcomeFailed |= delivery.kind() != Delivery.Kind.REPLY;
  }

  /** Returns the failure to learn from, or null if the cluster as a whole was in trouble. */
  synchronized @Nullable Failure cause() {
    boolean outage = first != null && first.error instanceof RetriableException && outcomeFailed;
    return outage ? null : first;
  }
}
