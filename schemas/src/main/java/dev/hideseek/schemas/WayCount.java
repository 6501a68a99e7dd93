package dev.hideseek.schemas;

import static java.util.Objects.requireNonNull;

/**
 * The answer to a {@link Variant#COUNT_WAYS} query.
 *
 * @param result the shortest time and the canonical path
 * @param ways how many sequences of moves take that time; 1 to 2 is both a step and a teleport
 */
public record WayCount(Result result, int ways) {
  /**
   * Checks the fields.
   *
   * @throws IllegalArgumentException if {@code ways} is less than 1
   */
  public WayCount {
    requireNonNull(result, "result");
    if (ways < 1) {
      throw new IllegalArgumentException("ways is " + ways + "; it must be 1 or more");
    }
  }
}
