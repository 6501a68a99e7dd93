package dev.hideseek.consumer.internal.solver;

/**
 * Counts the fastest ways. They all have the shape that {@link PrunedSolver} describes, so with j
 * teleports to go, each stands at {@code k >> j} or one above.
 *
 * <p>A <em>tally</em> is a time and the number of ways that take it, packed in a long.
 */
final class WayCounter {
  private static final long SECOND = 1L << 32;
  private static final long ONE_WAY = 1;
  private static final long NO_WAY = 1L << 60;

  private WayCounter() {}

  static int count(int n, int k) {
    // The tallies for the rest of the way from low and from low + 1, starting with a teleport.
    long fromLow = ONE_WAY;
    long fromHigh = NO_WAY;
    long fastest = Math.abs(k - n) * SECOND + fromLow;
    for (int low = k; low >= Math.max(n, 1); ) {
      // A teleport lands on the even one of the two positions, and one step more on the odd one.
      if (low % 2 == 0) {
        fromLow = faster(fromLow + SECOND, fromHigh + 2 * SECOND);
        fromHigh += 2 * SECOND;
      } else {
        fromHigh = faster(fromHigh + SECOND, fromLow + 2 * SECOND);
        fromLow += 2 * SECOND;
      }
      low /= 2;
      fastest = faster(fastest, Math.abs(low - n) * SECOND + fromLow);
      fastest = faster(fastest, Math.abs(low + 1 - n) * SECOND + fromHigh);
    }
    return (int) fastest;
  }

  /** Returns the tally with the shorter time, or the ways of both if their times are equal. */
  private static long faster(long tally, long other) {
    return tally / SECOND == other / SECOND ? tally + (int) other : Math.min(tally, other);
  }
}
