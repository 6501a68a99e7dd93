package dev.hideseek.consumer.internal.loop;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.function.LongSupplier;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a partition has had its turn. The consumer hands out all that it has fetched of one
 * partition before the next, and that may be minutes of costly queries.
 */
final class Turns {
  static final int TURN_MILLIS = 200;

  /** Ending a turn means fetching again. On a slow link, turns grow to keep that share low. */
  private static final int WORK_PER_FETCH_TIME = 4;

  private static final long LONGEST_POLL_GAP_NANOS = SECONDS.toNanos(1);

  private final LongSupplier nanoClock;
  private @Nullable TopicPartition current;
  private long startedAt;
  private long polledAt;
  private long waitedNanos;
  private long fetchNanos;
  private long earlierFetchNanos;

  Turns(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  void start(TopicPartition partition) {
    if (!partition.equals(current)) {
      current = partition;
      startedAt = nanoClock.getAsLong();
    }
  }

  /** Notes a poll that began at {@code start}. A slow fetch spans many polls. */
  void polled(long start, boolean empty) {
    polledAt = nanoClock.getAsLong();
    // With no turn under way there was no backlog, and the wait says nothing of the link.
    waitedNanos += current == null ? 0 : polledAt - start;
    if (!empty) {
      fetchNanos = Math.max(fetchNanos, waitedNanos);
      waitedNanos = 0;
    }
  }

  /** Tells whether the turn is over, and if so, starts the next one's time. */
  boolean endIfOver(int partitions) {
    long now = nanoClock.getAsLong();
    // A slow link slows every fetch. One slow fetch alone was an outage.
    long usualFetchNanos = Math.min(fetchNanos, earlierFetchNanos);
    // A partition that is alone keeps nobody waiting, but a rebalance still needs a poll.
    boolean over =
        (partitions > 1 || now - polledAt >= LONGEST_POLL_GAP_NANOS)
            && now - startedAt
                >= Math.max(
                    MILLISECONDS.toNanos(TURN_MILLIS), WORK_PER_FETCH_TIME * usualFetchNanos);
    if (over) {
      startedAt = now;
      earlierFetchNanos = fetchNanos;
      fetchNanos = 0;
    }
    return over;
  }

  /** Forgets all, when there is no backlog or the partitions have changed. */
  void reset() {
    current = null;
    waitedNanos = 0;
    fetchNanos = 0;
    earlierFetchNanos = 0;
  }
}
