package dev.hideseek.consumer;

import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.Variant;

/**
 * What a processor has done since it started. No count ever falls. Later releases may add methods,
 * so do not implement this.
 */
public interface Counts {
  /** Returns the committed results. */
  long results();

  /** Returns the committed results of one variant. */
  long results(Variant variant);

  /** Returns the committed dead letters. */
  long deadLetters();

  /** Returns the committed dead letters with this code. */
  long deadLetters(ErrorCode code);

  /** Returns the replies that could not be delivered, though their outcomes were committed. */
  long skippedReplies();

  /** Returns the committed transactions. */
  long commits();

  /**
   * Returns the transactions that were given up. Their work was done again, unless only the reply
   * to the commit was lost: then Kafka has the outcomes, and no count here includes them.
   */
  long aborts();

  /** Returns the failed attempts, also those that failed before a transaction began. */
  long failures();

  /** Returns the offsets that were gone from Kafka before they could be read. */
  long lostQueries();
}
