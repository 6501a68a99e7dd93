package dev.hideseek.consumer.internal.delivery;

import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.Variant;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The outcomes of one transaction, or of many. Not safe across threads. */
public class Tally {
  private final long[] results = new long[Variant.values().length];
  private final long[] deadLetters = new long[ErrorCode.values().length];
  private long skippedReplies;
  private long oldestTimestamp = Long.MAX_VALUE;

  public long results(Variant variant) {
    return results[slot(variant)];
  }

  public long results() {
    return Arrays.stream(results).sum();
  }

  public long deadLetters(ErrorCode code) {
    return deadLetters[slot(code)];
  }

  public long deadLetters() {
    return Arrays.stream(deadLetters).sum();
  }

  public long skippedReplies() {
    return skippedReplies;
  }

  /** Returns null if no query had a timestamp. A producer's clock may be ahead of ours. */
  public @Nullable Duration oldestQueryAge() {
    return oldestTimestamp == Long.MAX_VALUE
        ? null
        : Duration.ofMillis(Math.max(0, System.currentTimeMillis() - oldestTimestamp));
  }

  public void add(Tally other) {
    Arrays.setAll(results, i -> results[i] + other.results[i]);
    Arrays.setAll(deadLetters, i -> deadLetters[i] + other.deadLetters[i]);
    skippedReplies += other.skippedReplies;
  }

  void noteTimestamp(long timestamp) {
    if (timestamp < oldestTimestamp && timestamp >= 0) {
      oldestTimestamp = timestamp;
    }
  }

  void countResult(Variant variant) {
    results[slot(variant)]++;
  }

  void countDeadLetter(ErrorCode code) {
    deadLetters[slot(code)]++;
  }

  void countSkippedReply() {
    skippedReplies++;
  }

  @SuppressWarnings("EnumOrdinal") // The index never leaves this class.
  private static int slot(Enum<?> kind) {
    return kind.ordinal();
  }
}
