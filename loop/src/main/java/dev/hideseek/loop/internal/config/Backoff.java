package dev.hideseek.loop.internal.config;

import java.time.Duration;

/** The pause before another attempt, after a failed batch and for a record that is retried. */
public final class Backoff {
  private static final long FIRST_MILLIS = 5;
  private static final long MAX_MILLIS = 500;

  private Backoff() {}

  /** Returns 5 ms if no attempt failed before this one, and doubles up to half a second. */
  public static Duration exponentialDelay(long earlierFailures) {
    return Duration.ofMillis(Math.min(MAX_MILLIS, FIRST_MILLIS << Math.min(earlierFailures, 16)));
  }
}
