package dev.hideseek.consumer.internal.solver;

import dev.hideseek.schemas.Variant;

/**
 * Searches backwards from k, level by level, over the only positions that can lie on a fastest
 * path.
 *
 * <p>Two steps after a teleport lose to one step before it. So a fastest path is one straight walk
 * and then teleports, each followed by at most one step. With j teleports to go, the seeker stands
 * at k / 2^j, rounded down or up: two positions a level, each a possible end of the opening walk.
 *
 * <p>A <em>plan</em> is the way from such a position to k, packed in a long: the time, and below it
 * two bits for what follows each teleport, the first teleport highest. The codes rise in canonical
 * order, so the least plan is the fastest and, among equals, the canonical one.
 */
final class PrunedSolver implements RouteFinder {
  private static final int MOVE_BITS = 36;
  private static final int FIRST_MOVE = MOVE_BITS - 2;
  private static final long BACK = 1L << FIRST_MOVE;
  private static final long FORWARD = 2L << FIRST_MOVE;
  private static final long STAY = 3L << FIRST_MOVE;
  private static final long SECOND = 1L << MOVE_BITS;
  private static final long MOVES = SECOND - 1;
  private static final long NO_PLAN = 1L << 60;

  /**
   * The plans that cover -2 to 2 positions after a teleport. A table avoids branches that depend on
   * the bits of k.
   */
  private static final long[] STEP_PLANS = {
    NO_PLAN, SECOND + BACK, STAY, SECOND + FORWARD, NO_PLAN
  };

  private static final int[] STEP_OF_MOVE = {0, -1, 1, 0};

  private static final int RANK_BITS = 18;
  private static final int LOWEST_RANK = (1 << RANK_BITS) - 1;

  private final Route route = new Route();
  private final PrunedChase chase = new PrunedChase();
  private long bestOpening;
  private long bestMoves;
  private int bestWalkEnd;

  @Override
  public Route solve(int n, int k, Variant variant) {
    if (variant == Variant.MOVING_TARGET) {
      return chase.solve(n, k);
    }
    if (variant == Variant.COUNT_WAYS) {
      route.setWays(WayCounter.count(n, k));
    }
    return search(n, k, variant.teleportSeconds());
  }

  private Route search(int n, int k, int teleport) {
    bestOpening = Long.MAX_VALUE;
    consider(n, k, 0);
    int low = k;
    int high = k;
    long lowPlan = 0;
    long highPlan = 0;
    // Once both positions are behind n, a walk to a deeper level would pass them on its way.
    while (high > Math.max(n, 1)) {
      int nextLow = low / 2;
      int nextHigh = (high + 1) / 2;
      long nextLowPlan =
          Math.min(plan(nextLow, low, lowPlan, teleport), plan(nextLow, high, highPlan, teleport));
      highPlan =
          Math.min(
              plan(nextHigh, low, lowPlan, teleport), plan(nextHigh, high, highPlan, teleport));
      lowPlan = nextLowPlan;
      low = nextLow;
      high = nextHigh;
      // A walk beyond 2n is slower than a walk to half as far, a teleport and a step.
      if (low <= Math.max(2 * n, 4)) {
        consider(n, low, lowPlan);
        consider(n, high, highPlan);
      }
    }
    return follow(n);
  }

  /**
   * Returns the plan that teleports from a position, steps to the target and goes on from there.
   */
  private static long plan(int from, int target, long rest, int teleportSeconds) {
    if (from == 0) {
      return NO_PLAN;
    }
    long later = (rest & ~MOVES) | ((rest & MOVES) >>> 2);
    return teleportSeconds * SECOND + STEP_PLANS[target - 2 * from + 2] + later;
  }

  /** Among equal times, the longest walk back wins, then the longest forward, then no walk. */
  private void consider(int n, int walkEnd, long plan) {
    long time = Math.abs(walkEnd - n) + (plan >>> MOVE_BITS);
    int rank = walkEnd < n ? walkEnd : LOWEST_RANK - (walkEnd - n);
    long opening = (time << RANK_BITS) | rank;
    long moves = plan & MOVES;
    if (opening < bestOpening || (opening == bestOpening && moves < bestMoves)) {
      bestOpening = opening;
      bestMoves = moves;
      bestWalkEnd = walkEnd;
    }
  }

  private Route follow(int n) {
    route.start(n, (int) (bestOpening >>> RANK_BITS));
    route.walkTo(bestWalkEnd);
    for (long moves = bestMoves; moves != 0; moves = (moves << 2) & MOVES) {
      route.teleport(STEP_OF_MOVE[(int) (moves >>> FIRST_MOVE)]);
    }
    return route;
  }
}
