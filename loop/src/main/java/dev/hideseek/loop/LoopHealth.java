package dev.hideseek.loop;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of how a loop is doing. What it says about Kafka is at most a few seconds old. Later
 * releases may add methods, so do not implement this interface.
 */
public interface LoopHealth {
  /**
   * Tells whether the loop's threads run. If they do not, {@link Loop#await()} throws the reason.
   */
  boolean isAlive();

  /**
   * Returns why the loop is not ready, or null if it is ready. It is ready while it is alive, Kafka
   * answers, and no thread has been failing for 15 seconds. A thread also counts as failing while
   * its handler retries a record with a reason. The text can have several lines.
   */
  @Nullable String whyNotReady();

  /** Returns for how long Kafka has not answered or a thread has been failing, or else zero. */
  Duration timeFailing();

  /** Returns the latest cause of {@link #timeFailing()}, or null if nothing is failing. */
  @Nullable String whyFailing();

  /**
   * Returns the lag of the whole consumer group. It is measured every few seconds, and is 0 until
   * the first measurement.
   */
  long lag();

  /** Returns the part of the lag that waits behind an open transaction on the input topic. */
  long blocked();

  /**
   * Returns the problems that the loop has diagnosed. Each key is a code, such as {@code
   * missing-topic} or {@code slow-handler}, and its value gives the cause and the fix.
   */
  Map<String, String> findings();
}
