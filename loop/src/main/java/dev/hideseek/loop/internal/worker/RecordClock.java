package dev.hideseek.loop.internal.worker;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.util.function.LongSupplier;

/**
 * Tells a worker the time after each record. Reading the system's clock that often would slow a
 * fast handler down by a few percent. So while records are fast, one reading serves several.
 *
 * <p>A handler can become slow in the middle of such a run. A background thread therefore calls
 * {@link #expire} a few times a second, which limits how old the returned time can be.
 */
final class RecordClock {
  private static final int RECORDS_PER_READING = 32;

  /** Records are fast if two readings of the system's clock are less than this apart. */
  private static final long FAST_NANOS = MICROSECONDS.toNanos(500);

  private final LongSupplier nanoClock;
  private long lastReading;
  private int recordsUntilReading;
  private volatile boolean expired;

  RecordClock(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  /** Reads the system's clock. Call it before the first of a poll's records. */
  long exactNanoTime() {
    recordsUntilReading = 0;
    lastReading = nanoClock.getAsLong();
    return lastReading;
  }

  /** Returns the time, or the last reading if records have been fast. */
  long nanoTimeAfterRecord() {
    if (--recordsUntilReading <= 0 || expired) {
      expired = false;
      long now = nanoClock.getAsLong();
      recordsUntilReading = now - lastReading < FAST_NANOS ? RECORDS_PER_READING : 0;
      lastReading = now;
    }
    return lastReading;
  }

  /** Makes the next call read the system's clock. Any thread may call this. */
  void expire() {
    expired = true;
  }
}
