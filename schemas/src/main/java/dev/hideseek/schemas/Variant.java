package dev.hideseek.schemas;

import java.util.List;

/** The rules of a search. Later releases may add variants. */
public enum Variant {
  /** Every move takes a second. */
  STANDARD("standard", 1, Query.MAX_POSITION, 1697, 13913),
  /** A teleport takes no time. */
  FREE_TELEPORT("free-teleport", 0, Query.MAX_POSITION, 13549),
  /** As {@link #STANDARD}, and the answer also counts the fastest ways: see {@link WayCount}. */
  COUNT_WAYS("count-ways", 1, Query.MAX_POSITION, 12851),
  /**
   * At second t the target stands at k + t(t+1)/2, and it may leave the line before the seeker can
   * meet it: see {@link Result#caught()}. Every move takes a second, and the seeker cannot rest.
   */
  MOVING_TARGET("moving-target", 1, 500_000, 17071);

  private final String label;
  private final int teleportSeconds;
  private final int maxPosition;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<Integer> problemNumbers;

  Variant(String label, int teleportSeconds, int maxPosition, Integer... problemNumbers) {
    this.label = label;
    this.teleportSeconds = teleportSeconds;
    this.maxPosition = maxPosition;
    this.problemNumbers = List.of(problemNumbers);
  }

  /** Returns the name that events use. */
  public String label() {
    return label;
  }

  /** Returns the time that one teleport takes. */
  public int teleportSeconds() {
    return teleportSeconds;
  }

  /** Returns the highest position on this variant's line. The lowest is 0. */
  public int maxPosition() {
    return maxPosition;
  }

  /** Returns the Baekjoon problems that have these rules. A query may name the variant by one. */
  public List<Integer> problemNumbers() {
    return problemNumbers;
  }
}
