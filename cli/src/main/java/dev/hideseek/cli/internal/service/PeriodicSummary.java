package dev.hideseek.cli.internal.service;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.hideseek.cli.internal.process.Terminal;
import dev.hideseek.consumer.internal.processor.Tally;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A log line now and then, while there is work. */
final class PeriodicSummary {
  private static final Logger LOG = LoggerFactory.getLogger(PeriodicSummary.class);
  private static final long PERIOD_NANOS = SECONDS.toNanos(10);

  private long lastAt = System.nanoTime();
  private Tally last = new Tally();

  void logIfDue(Tally totals, long lag) {
    long now = System.nanoTime();
    if (now - lastAt < PERIOD_NANOS) {
      return;
    }
    if (totals.outcomes() > last.outcomes()) {
      LOG.info(
          "In the last {} s: results {}, dead letters {}, skipped replies {}; lag {}",
          Math.round((now - lastAt) / 1e9),
          Terminal.count(totals.results() - last.results()),
          Terminal.count(totals.deadLetters() - last.deadLetters()),
          Terminal.count(totals.skippedReplies() - last.skippedReplies()),
          Terminal.count(lag));
    }
    last = totals;
    lastAt = now;
  }
}
