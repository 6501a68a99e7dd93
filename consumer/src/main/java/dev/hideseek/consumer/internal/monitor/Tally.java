package dev.hideseek.consumer.internal.monitor;

import dev.hideseek.consumer.Counts;
import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.Variant;
import java.util.Arrays;
import java.util.Locale;

/** The counts of one transaction, or of many. Not safe across threads. */
public final class Tally implements Counts {
  private final long[] results = new long[Variant.values().length];
  private final long[] deadLetters = new long[ErrorCode.values().length];
  private long skippedReplies;
  private long lostQueries;
  private long commits;
  private long aborts;
  private long failures;

  @Override
  public long results(Variant variant) {
    return results[slot(variant)];
  }

  @Override
  public long results() {
    return Arrays.stream(results).sum();
  }

  @Override
  public long deadLetters(ErrorCode code) {
    return deadLetters[slot(code)];
  }

  @Override
  public long deadLetters() {
    return Arrays.stream(deadLetters).sum();
  }

  @Override
  public long skippedReplies() {
    return skippedReplies;
  }

  @Override
  public long lostQueries() {
    return lostQueries;
  }

  @Override
  public long commits() {
    return commits;
  }

  @Override
  public long aborts() {
    return aborts;
  }

  @Override
  public long failures() {
    return failures;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "Counts[results=%d, deadLetters=%d, skippedReplies=%d, commits=%d, aborts=%d, failures=%d, lostQueries=%d]",
        results(),
        deadLetters(),
        skippedReplies,
        commits,
        aborts,
        failures,
        lostQueries);
  }

  public void countResult(Variant variant) {
    results[slot(variant)]++;
  }

  public void countDeadLetter(ErrorCode code) {
    deadLetters[slot(code)]++;
  }

  public void countSkippedReply() {
    skippedReplies++;
  }

  public void countLostQueries(long count) {
    lostQueries += count;
  }

  void countCommit() {
    commits++;
  }

  void countFailure(boolean aborted) {
    failures++;
    aborts += aborted ? 1 : 0;
  }

  void add(Tally other) {
    Arrays.setAll(results, i -> results[i] + other.results[i]);
    Arrays.setAll(deadLetters, i -> deadLetters[i] + other.deadLetters[i]);
    skippedReplies += other.skippedReplies;
    lostQueries += other.lostQueries;
    commits += other.commits;
    aborts += other.aborts;
    failures += other.failures;
  }

  @SuppressWarnings("EnumOrdinal") // The index never leaves this class.
  private static int slot(Enum<?> kind) {
    return kind.ordinal();
  }
}
