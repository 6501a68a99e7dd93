package dev.hideseek.loop.internal.batch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.hideseek.loop.internal.config.WorkerConfig;
import java.time.Duration;

/**
 * Adapts the size of a batch, so that it is committed within the transaction time-out on any
 * network and under any quota.
 *
 * <p>A batch's duration has two parts. The overhead is the time for its round trips, and does not
 * depend on its size. The transfer time grows with its bytes. The limit is lowered when the
 * transfer is slow. It is not lowered for slow round trips, because a smaller batch needs just as
 * many.
 */
final class BatchSizeLimit {
  private static final double INITIAL_BYTES = 256 * 1024;

  /** The commit time of a batch this small is all overhead. */
  private static final long TINY_BYTES = 4 * 1024;

  /** A quota allows a burst of about 10 seconds. Faster growth would overshoot when that ends. */
  private static final double GROWTH = 1.25;

  /** Below the initial limit, as after some failures, the limit recovers faster. */
  private static final double RECOVERY_GROWTH = 2;

  private static final long COMMIT_INTERVAL_NANOS =
      MILLISECONDS.toNanos(WorkerConfig.COMMIT_INTERVAL_MILLIS);

  private final long timeoutNanos;
  private double bytes = INITIAL_BYTES;
  private long overheadNanos;
  private long maxOpenNanos = COMMIT_INTERVAL_NANOS;

  BatchSizeLimit(Duration timeout) {
    timeoutNanos = timeout.toNanos();
  }

  long bytes() {
    return (long) bytes;
  }

  /** Returns how long a batch may stay open for more records. It is longer far from the brokers. */
  long maxOpenNanos() {
    return maxOpenNanos;
  }

  /**
   * Adapts the limits to a committed batch.
   *
   * @param open the time from the batch's start to the start of its commit
   * @param commit the time of the commit
   * @param timeInRoundTrips the part of {@code commit} that is known to be overhead
   */
  void onCommit(long sentBytes, Duration open, Duration commit, Duration timeInRoundTrips) {
    long commitNanos = commit.toNanos();
    boolean isAllOverhead = sentBytes > 0 && sentBytes <= TINY_BYTES;
    overheadNanos =
        isAllOverhead
            ? commitNanos
            : Math.min(Math.max(overheadNanos, timeInRoundTrips.toNanos()), commitNanos);
    double allowedNanos = allowedTransferNanos();
    maxOpenNanos =
        Math.max(COMMIT_INTERVAL_NANOS, Math.min(2 * overheadNanos, (long) (0.9 * allowedNanos)));
    long transferNanos = Math.max(1, open.toNanos() + commitNanos - overheadNanos);
    double headroom = allowedNanos / transferNanos;
    bytes = headroom < 1 ? lowered(sentBytes, headroom) : raised(sentBytes, headroom);
  }

  void onAbort() {
    bytes = Math.max(1, Math.min(INITIAL_BYTES, bytes / 4));
  }

  /** A small, slow batch says little about the network, so it counts as half of the limit. */
  private double lowered(long sentBytes, double headroom) {
    return Math.max(1, Math.max((double) sentBytes, bytes / 2) * headroom);
  }

  /** Raises the limit one step above what has been tested, but not above what would have fitted. */
  private double raised(long sentBytes, double headroom) {
    // A batch that used half of the limit counts as a test of the whole limit.
    double tested = Math.min(Math.max(bytes, (double) sentBytes), 2.0 * sentBytes);
    double step = Math.max(GROWTH * tested, Math.min(RECOVERY_GROWTH * tested, INITIAL_BYTES));
    return Math.max(bytes, Math.min(step, sentBytes * headroom));
  }

  /** Returns a transfer time that outweighs the overhead, but stays safely below the time-out. */
  private double allowedTransferNanos() {
    return Math.max(
        0,
        Math.min(
            Math.max(timeoutNanos / 4.0, 2.0 * overheadNanos),
            0.8 * (timeoutNanos - overheadNanos)));
  }
}
