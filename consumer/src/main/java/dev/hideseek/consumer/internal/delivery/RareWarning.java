package dev.hideseek.consumer.internal.delivery;

import static java.util.concurrent.TimeUnit.SECONDS;

import org.slf4j.Logger;

/** A warning that is logged at most once in 10 seconds, and then says how often it was not. */
public final class RareWarning {
  private static final long QUIET_NANOS = SECONDS.toNanos(10);

  private final Logger log;
  private long loggedAt = System.nanoTime() - QUIET_NANOS;
  private long unlogged;

  public RareWarning(Logger log) {
    this.log = log;
  }

  public void warn(String message) {
    long now = System.nanoTime();
    if (now - loggedAt < QUIET_NANOS) {
      unlogged++;
      return;
    }
    log.warn(
        "{}{}", message, unlogged == 0 ? "" : " (" + unlogged + " more since the last warning)");
    loggedAt = now;
    unlogged = 0;
  }
}
