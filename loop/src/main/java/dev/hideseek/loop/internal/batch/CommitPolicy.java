package dev.hideseek.loop.internal.batch;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Decides when a batch is full, and how long a poll may wait. A batch is limited in bytes, in heap
 * and in time. {@link BatchSizeLimit} adapts the bytes and the time to the network.
 */
public final class CommitPolicy {
  /** With a shorter time-out, Kafka's consumer does not wait at all. */
  private static final Duration SHORTEST_POLL = Duration.ofMillis(1);

  /** This is also how long an idle worker takes to notice that it should stop. */
  private static final Duration IDLE_POLL = Duration.ofMillis(200);

  /**
   * A transaction's round trips write the records, send the offsets, and end the transaction.
   * Kafka's older transaction protocol needs two more, so the wait for a fetch is a little longer
   * there.
   */
  private static final int ROUND_TRIPS_PER_COMMIT = 3;

  /** It grows after a quick commit, and shrinks after a slow commit or an abort. */
  private final BatchSizeLimit sizeLimit;

  private final long heapLimit;
  private final LongSupplier nanoClock;

  /** By this time, Kafka should have answered a fetch that was sent right after the last commit. */
  private long nextFetchDueAt;

  /** The time of the last poll that could return records. */
  private long lastPollAt;

  private boolean lastPollGotRecords;

  /**
   * Creates the policy.
   *
   * @param batchTimeout the transaction time-out or the delivery time-out, whichever is shorter.
   *     Batches are committed well before it.
   * @param heapLimit the heap that the producer may use for a batch's objects, outside its buffer
   */
  public CommitPolicy(Duration batchTimeout, long heapLimit, LongSupplier nanoClock) {
    this.sizeLimit = new BatchSizeLimit(batchTimeout);
    this.heapLimit = heapLimit;
    this.nanoClock = nanoClock;
    lastPollAt = nanoClock.getAsLong();
    nextFetchDueAt = lastPollAt;
  }

  /** Returns a time-out with which the poll ends no later than the batch is due. */
  public Duration pollTimeout(Batch batch) {
    if (!batch.isOpen()) {
      return IDLE_POLL;
    }
    long now = nanoClock.getAsLong();
    long nanos = nanosLeft(batch, now);
    if (isWaitingForNextFetch()) {
      nanos = Math.min(nanos, nextFetchDueAt - now);
    }
    nanos = Math.max(0, nanos);
    // The consumer drops fractions of a millisecond, so round up or the worker would spin.
    return Duration.ofNanos(Math.min(nanos, IDLE_POLL.toNanos())).plus(SHORTEST_POLL);
  }

  public void onPoll(boolean gotRecords) {
    lastPollAt = nanoClock.getAsLong();
    lastPollGotRecords = gotRecords;
  }

  /**
   * Tells whether the batch has used up its time or its heap, or one more record of average size
   * would not fit.
   */
  public boolean isFull(Batch batch, long now) {
    int records = batch.inputRecords();
    return batch.sentBytes() * (records + 1) > sizeLimit.bytes() * records
        || batch.heapBytes() >= heapLimit
        || nanosLeft(batch, now) <= 0;
  }

  /**
   * Checks the batch's time limit when no records arrive. While records arrive, {@link #isFull}
   * checks it after each record.
   */
  public boolean isOverdue(Batch batch, boolean caughtUp) {
    return batch.isOpen()
        && (caughtUp || !lastPollGotRecords)
        && nanosLeft(batch, nanoClock.getAsLong()) <= 0;
  }

  /**
   * Tells whether the worker should poll again before it commits, although it sees no lag. The
   * first poll after a commit returns what was fetched before that commit, and sends the next
   * fetch. That fetch brings the records that arrived during the commit. Waiting one round trip for
   * them saves them the wait for a whole further commit.
   */
  public boolean isWaitingForNextFetch() {
    return lastPollAt - nextFetchDueAt < 0;
  }

  /**
   * Adapts the limits to a commit that began at {@code startedAt}, and returns its duration.
   *
   * @param timeInRoundTrips the part of the duration that was network latency
   */
  public Duration onCommit(Batch batch, long startedAt, Duration timeInRoundTrips) {
    long now = nanoClock.getAsLong();
    nextFetchDueAt = now + timeInRoundTrips.toNanos() / ROUND_TRIPS_PER_COMMIT;
    Duration duration = Duration.ofNanos(now - startedAt);
    sizeLimit.onCommit(batch.sentBytes(), batch.age(startedAt), duration, timeInRoundTrips);
    return duration;
  }

  /** Makes the next batch smaller, in case this one failed because of its size. */
  public void onAbort() {
    sizeLimit.onAbort();
  }

  private long nanosLeft(Batch batch, long now) {
    return batch.openedAt() + sizeLimit.maxOpenNanos() - now;
  }
}
