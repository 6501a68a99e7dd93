package dev.hideseek.consumer.internal.delivery;

import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** When one send fails, many others fail with it. This finds the one that was the cause. */
final class SendFailures {
  record Failure(Delivery delivery, Exception error) {}

  private @Nullable Failure first;
  private boolean outcomeFailed;

  synchronized void add(Delivery delivery, Exception error) {
    // The other records in an invalid record's batch fail too, perhaps first, but not with this
    // type.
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
