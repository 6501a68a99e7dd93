package dev.hideseek.consumer.internal.loop;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a partition has had its turn. The consumer hands out all that it has fetched of one
 * partition before the next, and that may be minutes of costly queries.
 */
final class Turns {
  static final int TURN_MILLIS = 200;

  private static final long LONGEST_POLL_GAP_NANOS = SECONDS.toNanos(1);

  /** Ending a turn means fetching again. On a slow link, turns grow to keep that share low. */
  private static final int WORK_PER_FETCH_TIME = 4;

  private @Nullable TopicPartition current;
  private long startedAt;
  private long polledAt;
  private long waitedNanos;
  private long fetchNanos;

  void start(TopicPartition partition) {
    if (!partition.equals(current)) {
      current = partition;
      startedAt = System.nanoTime();
    }
  }

  /** Notes how long a poll took while there was a backlog. A slow fetch spans many polls. */
  void polled(long nanos, boolean empty) {
    polledAt = System.nanoTime();
    waitedNanos += nanos;
    if (!empty) {
      fetchNanos = Math.max(fetchNanos, waitedNanos);
      waitedNanos = 0;
    }
  }

  boolean isOver(int partitions) {
    long now = System.nanoTime();
    // A partition that is alone keeps nobody waiting, but a rebalance still needs the thread to
    // poll.
    return (partitions > 1 || now - polledAt >= LONGEST_POLL_GAP_NANOS)
        && now - startedAt
            >= Math.max(MILLISECONDS.toNanos(TURN_MILLIS), WORK_PER_FETCH_TIME * fetchNanos);
  }

  void reset() {
    current = null;
    waitedNanos = 0;
    fetchNanos = 0;
  }
}
