package dev.hideseek.consumer.internal.loop;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;

/**
 * Decides when the open transaction is committed: as soon as the thread has caught up, and under a
 * backlog when it reaches a limit of time, bytes or heap.
 *
 * <p>The limit of bytes follows what the way to Kafka carries. It starts low, grows while
 * transactions commit quickly, and shrinks when they are slow or fail, down to one record. So a
 * quota or a slow link cannot make every transaction time out.
 */
final class CommitPolicy {
  /** A commit takes some 15 ms, so longer gains little, and readers wait for each. */
  private static final long TRANSACTION_NANOS =
      MILLISECONDS.toNanos(ClientSettings.TRANSACTION_MILLIS);

  /** The shortest wait that a poll knows. */
  private static final Duration SECOND_LOOK = Duration.ofMillis(1);

  private static final Duration IDLE_POLL = Duration.ofSeconds(1);
  private static final int RECORDS_PER_CLOCK_READING = 16;
  private static final double FIRST_BYTE_LIMIT = 256 * 1024;

  /** A quota lets some 10 seconds' worth pass at once. Faster growth would overshoot after that. */
  private static final double GROWTH = 1.25;

  private final long targetNanos;
  private final long heapLimit;
  private double byteLimit = FIRST_BYTE_LIMIT;
  private boolean open;
  private boolean caughtUp;
  private long begunAt;
  private long dueAt;
  private long committedAt = System.nanoTime();
  private long bytes;
  private long heapBytes;
  private int records;

  /**
   * Creates the policy.
   *
   * @param timeout after which a transaction fails; it should take a quarter of that at most
   * @param heapLimit what the producer may hold beside its buffer, for records not yet written
   */
  CommitPolicy(Duration timeout, long heapLimit) {
    this.targetNanos = timeout.toNanos() / 4;
    this.heapLimit = heapLimit;
  }

  void begun() {
    open = true;
    caughtUp = false;
    begunAt = System.nanoTime();
    dueAt = begunAt + TRANSACTION_NANOS;
    bytes = 0;
    heapBytes = 0;
  }

  void sent(int recordBytes, long recordHeapBytes) {
    bytes += recordBytes;
    heapBytes += recordHeapBytes;
  }

  /**
   * Makes the transaction due. But if its records were ready as soon as the last one had committed,
   * they were fetched before that commit, and newer ones wait at the broker. One more poll saves
   * those a whole transaction.
   */
  void caughtUp() {
    boolean fetchedEarlier = !caughtUp && begunAt - committedAt < SECOND_LOOK.toNanos();
    dueAt = System.nanoTime() + (fetchedEarlier ? TRANSACTION_NANOS : 0);
    caughtUp = true;
  }

  boolean hasCaughtUp() {
    return caughtUp;
  }

  /** Looks at the clock only now and then, as that costs as much as a search. */
  boolean isDueAfterRecord() {
    return bytes >= byteLimit
        || heapBytes >= heapLimit
        || (++records % RECORDS_PER_CLOCK_READING == 0 && isDue());
  }

  boolean isDue() {
    return open && System.nanoTime() - dueAt >= 0;
  }

  /** Returns how long a poll may wait. */
  Duration timeLeft() {
    if (!open) {
      return IDLE_POLL;
    }
    return caughtUp ? SECOND_LOOK : Duration.ofNanos(Math.max(0, dueAt - System.nanoTime()));
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - begunAt);
  }

  void committed() {
    open = false;
    committedAt = System.nanoTime();
    double room = (double) targetNanos / (committedAt - begunAt);
    if (room < 1 || bytes >= byteLimit) {
      // A small transaction that was slow says little about the link, so it halves the limit at
      // most.
      double carried = Math.max((double) bytes, byteLimit / 2);
      byteLimit = Math.max(1, carried * Math.min(room, GROWTH));
    }
  }

  void failed() {
    open = false;
    byteLimit = Math.max(1, Math.min(FIRST_BYTE_LIMIT, byteLimit / 4));
  }
}
