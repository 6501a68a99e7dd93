package dev.hideseek.tools.internal.audit;

import java.util.OptionalLong;

/**
 * Works out whether the queries topic was deleted and created again, and when, which Kafka does not
 * tell. A result quotes its query's timestamp, so the old topic's results do not fit the records
 * now at their offsets, and they were written before the first result that does.
 */
final class TopicCreation {
  private static final long NEVER = Long.MAX_VALUE;

  private long firstQuery = NEVER;
  private long firstOutcome = NEVER;
  private long firstFit = NEVER;
  private long firstMisfit = NEVER;
  private long lastMisfit;

  void noteQuery(long timestamp) {
    firstQuery = Math.min(firstQuery, timestamp);
  }

  void noteDeadLetter(long writtenAt) {
    firstOutcome = Math.min(firstOutcome, writtenAt);
  }

  void noteResult(long writtenAt, boolean fitsItsQuery) {
    firstOutcome = Math.min(firstOutcome, writtenAt);
    if (fitsItsQuery) {
      firstFit = Math.min(firstFit, writtenAt);
    } else if (writtenAt < firstFit) {
      firstMisfit = Math.min(firstMisfit, writtenAt);
      lastMisfit = Math.max(lastMisfit, writtenAt);
    }
  }

  /**
   * Returns the time before which outcomes belong to a deleted topic, if any do. A dead letter that
   * is older than every query may only show a clock that is off, so it counts only beside faults.
   */
  OptionalLong estimate(boolean foundFaults) {
    boolean misfitsCameFirst = firstMisfit < firstFit && firstFit != NEVER;
    long created =
        Math.min(firstFit, misfitsCameFirst ? Math.max(firstQuery, lastMisfit + 1) : firstQuery);
    return firstMisfit < created || (firstOutcome < created && foundFaults)
        ? OptionalLong.of(created)
        : OptionalLong.empty();
  }
}
