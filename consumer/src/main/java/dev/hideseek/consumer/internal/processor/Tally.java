package dev.hideseek.consumer.internal.processor;

import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.Variant;
import java.util.Arrays;

/** Counts of work, for one transaction or for all that were committed. Not safe across threads. */
public final class Tally {
  private final long[] results = new long[Variant.values().length];
  private final long[] deadLetters = new long[ErrorCode.values().length];
  private long skippedReplies;
  private long commits;
  private long aborts;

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

  public long outcomes() {
    return results() + deadLetters();
  }

  public long skippedReplies() {
    return skippedReplies;
  }

  public long commits() {
    return commits;
  }

  public long aborts() {
    return aborts;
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

  void countCommit() {
    commits++;
  }

  void countAbort() {
    aborts++;
  }

  void add(Tally other) {
    Arrays.setAll(results, i -> results[i] + other.results[i]);
    Arrays.setAll(deadLetters, i -> deadLetters[i] + other.deadLetters[i]);
    skippedReplies += other.skippedReplies;
    commits += other.commits;
    aborts += other.aborts;
  }

  @SuppressWarnings("EnumOrdinal") // The index never leaves this class.
  private static int slot(Enum<?> kind) {
    return kind.ordinal();
  }
}
