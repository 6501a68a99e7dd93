package dev.hideseek.loop.internal.input;

import dev.hideseek.loop.internal.config.Backoff;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * The partitions whose next record waits for a retry, and when each is resumed. A partition stays
 * here until an offset past that record is committed.
 */
final class RetryingPartitions {
  /**
   * {@code degradesHealth} tells whether the handler gave a reason for any of the record's retries.
   */
  private record Retry(long offset, long earlierAttempts, boolean degradesHealth) {}

  private final LongSupplier nanoClock;
  private final Map<TopicPartition, Retry> retries = new HashMap<>();
  private final Map<TopicPartition, Long> pausedUntil = new HashMap<>();

  RetryingPartitions(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  void add(TopicPartition partition, long offset, boolean degradesHealth) {
    Retry last = retries.get(partition);
    Retry retry =
        last != null && last.offset == offset
            ? new Retry(offset, last.earlierAttempts + 1, degradesHealth || last.degradesHealth)
            : new Retry(offset, 0, degradesHealth);
    retries.put(partition, retry);
    pausedUntil.put(
        partition,
        nanoClock.getAsLong() + Backoff.exponentialDelay(retry.earlierAttempts).toNanos());
  }

  /** Returns the partitions whose pause has ended since the last call. */
  List<TopicPartition> takePartitionsToResume() {
    long now = nanoClock.getAsLong();
    List<TopicPartition> due = new ArrayList<>();
    pausedUntil.forEach(
        (partition, until) -> {
          if (now - until >= 0) {
            due.add(partition);
          }
        });
    due.forEach(pausedUntil::remove);
    return due;
  }

  /** Shortens the time-out, so that the poll returns when the first pause ends. */
  Duration shortenToNextRetry(Duration timeout) {
    long nanos = timeout.toNanos();
    for (long until : pausedUntil.values()) {
      nanos =
          Math.min(
              nanos,
              Math.max(Backoff.exponentialDelay(0).toNanos(), until - nanoClock.getAsLong()));
    }
    return Duration.ofNanos(nanos);
  }

  boolean contains(TopicPartition partition) {
    return retries.containsKey(partition);
  }

  boolean hasRetryThatDegradesHealth() {
    return retries.values().stream().anyMatch(Retry::degradesHealth);
  }

  void removeCommitted(Map<TopicPartition, OffsetAndMetadata> offsets) {
    offsets.forEach(
        (partition, committed) ->
            retries.computeIfPresent(
                partition, (same, retry) -> committed.offset() > retry.offset ? null : retry));
  }

  void removeAll(Collection<TopicPartition> partitions) {
    partitions.forEach(retries::remove);
    partitions.forEach(pausedUntil::remove);
  }

  void clear() {
    retries.clear();
    pausedUntil.clear();
  }
}
