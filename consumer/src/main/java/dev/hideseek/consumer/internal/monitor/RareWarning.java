package dev.hideseek.consumer.internal.monitor;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.function.LongSupplier;
import org.slf4j.Logger;

/** A warning that is logged at most once in 10 seconds, and then says how often it was not. */
public final class RareWarning {
  private static final long QUIET_NANOS = SECONDS.toNanos(10);

  private final Logger log;
  private final LongSupplier nanoClock;
  private long loggedAt;
  private long unlogged;

  public RareWarning(Logger log, LongSupplier nanoClock) {
    this.log = log;
    this.nanoClock = nanoClock;
    loggedAt = nanoClock.getAsLong() - QUIET_NANOS;
  }

  public synchronized void warn(String message) {
    long now = nanoClock.getAsLong();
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
