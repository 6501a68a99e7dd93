package dev.hideseek.tools.internal.audit;

import dev.hideseek.schemas.DeadLetter;
import dev.hideseek.schemas.ErrorCode;
import java.util.HashMap;
import java.util.Map;

/**
 * Counts the dead letters of a topic whose offsets have shifted. They quote no timestamp to find
 * their queries by, so each stands for any one query of its partition that it could reject.
 */
final class UnplacedLetters {
  private record Kind(int partition, boolean ofValidQuery) {}

  private final Map<Kind, Long> left = new HashMap<>();

  void add(DeadLetter letter) {
    boolean undeliverable = letter.code().equals(ErrorCode.UNDELIVERABLE.label());
    left.merge(new Kind(letter.partition(), undeliverable), 1L, Long::sum);
  }

  /** Uses up a letter for this query, if one is left. */
  boolean takeFor(Ledger ledger, long offset) {
    Kind kind = new Kind(ledger.partition.partition(), ledger.isValid(offset));
    return left.containsKey(kind) && left.merge(kind, -1L, Long::sum) >= 0;
  }
}
