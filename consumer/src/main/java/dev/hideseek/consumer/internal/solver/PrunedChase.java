package dev.hideseek.consumer.internal.solver;

import static dev.hideseek.consumer.internal.solver.MovingTarget.LAST;

/**
 * Catches a moving target by looking only at the seconds and positions that can matter.
 *
 * <p>The seeker can waste two seconds by stepping back and forth. So it can stand at a goal at
 * second t if the shortest way there with t's parity takes at most t. Two steps after a teleport
 * can be traded for one before it, which saves a second, and two such trades would keep the parity.
 * So that way has at most one teleport with more than a step after it, and then at most three. With
 * j teleports to go, it stands less than 2 from goal / 2^j: four positions on each level.
 *
 * <p>Those positions and the goal are the <em>stops</em>. Every way that matters is a straight walk
 * to a stop, and from there a teleport, unless the stop is the goal.
 */
final class PrunedChase {
  private static final int NEVER = 1 << 20;

  /**
   * Once the goal has been halved to 0, only the stops 0, 1 and 2 are left. A shortest way meets
   * each of them at most once with each parity.
   */
  private static final int LEVELS_AT_ZERO = 6;

  private static final int MAX_STOPS = 4 * (bitLength(LAST) + LEVELS_AT_ZERO);

  private final int[] stops = new int[MAX_STOPS];

  /**
   * The shortest time from each stop to the goal, by the parity of the position plus the seconds
   * left. A step changes both by one, so a walk keeps that parity.
   */
  private final int[][] times = new int[2][MAX_STOPS];

  private final Route route = new Route();
  private int stopCount;

  Route solve(int n, int k) {
    int escape = MovingTarget.escapeTime(k);
    for (int second = 0; second < escape; ) {
      int earliest = earliestChance(n, k, second);
      if (earliest <= second) {
        findStops(MovingTarget.position(k, second), n - second);
        if (timeVia(0, stopCount, n, (n + second) & 1) <= second) {
          return follow(n, second);
        }
      }
      second = Math.max(second + 1, earliest);
    }
    return route.escape(escape);
  }

  /**
   * Returns a second before which there is no catch from now on. A way with j teleports takes j
   * seconds for them, after a walk to within 2 of target / 2^j. The two levels around n are the
   * first that can come within reach.
   */
  private static int earliestChance(int n, int k, int now) {
    int target = MovingTarget.position(k, now);
    int level = 0;
    while (target >> level > n) {
      level++;
    }
    // The level ahead of n only moves away, so the walk to it gets no shorter.
    int ahead = level == 0 ? NEVER : (target >> (level - 1)) - 2 - n + (level - 1);
    // The level behind n comes nearer: (k + t(t+1)/2) / 2^j + 2 + (t - j) = n, solved for t.
    double scale = 1 << level;
    double half = scale + 0.5;
    double behind = Math.sqrt(half * half + 2 * Math.max(0, (n - 2 + level) * scale - k)) - half;
    return Math.min(ahead, (int) behind);
  }

  /** Works back from the goal, level by level, as far down as the seeker can come. */
  private void findStops(int goal, int lowestReachable) {
    stops[0] = goal;
    times[goal & 1][0] = 0;
    times[~goal & 1][0] = NEVER;
    stopCount = 1;
    int levels = bitLength(goal) + LEVELS_AT_ZERO;
    int first = 0;
    for (int level = 1; level < levels && (goal >> level) + 2 >= lowestReachable; level++) {
      int end = stopCount;
      int highest = Math.min((goal >> level) + 2, LAST / 2);
      for (int stop = Math.max((goal >> level) - 1, 0); stop <= highest; stop++) {
        stops[stopCount] = stop;
        // The teleport takes a second and lands on an even position.
        times[~stop & 1][stopCount] = 1 + timeVia(first, end, 2 * stop, 0);
        times[stop & 1][stopCount++] = 1 + timeVia(first, end, 2 * stop, 1);
      }
      first = end;
    }
  }

  /** Returns the shortest time to the goal that begins with a walk to one of these stops. */
  private int timeVia(int firstStop, int endStop, int position, int parity) {
    int[] onwards = times[parity];
    int shortest = NEVER;
    for (int i = firstStop; i < endStop; i++) {
      shortest = Math.min(shortest, Math.abs(stops[i] - position) + onwards[i]);
    }
    return shortest;
  }

  /** Goes back as far as the catch allows, or else forward, or else teleports. */
  private Route follow(int n, int time) {
    route.start(n, time);
    for (int left = time; left > 0; ) {
      int position = route.end();
      int back = Math.min(position, longestWalk(position, left, -1));
      if (back > 0) {
        route.walkTo(position - back);
        left -= back;
        continue;
      }
      int forward = longestWalk(position, left, 1);
      if (forward > 0) {
        // At 0 there may be seconds to waste, and from 1 the seeker can go back again.
        int steps = position == 0 ? 1 : forward;
        route.finishWalkAt(position + steps);
        left -= steps;
      } else {
        route.teleport(0);
        left--;
      }
    }
    return route;
  }

  /** Returns the most steps in this direction after which the goal can still be met in time. */
  private int longestWalk(int position, int secondsLeft, int direction) {
    int[] onwards = times[(position + secondsLeft) & 1];
    int longest = 0;
    for (int i = 0; i < stopCount; i++) {
      int distance = direction * (stops[i] - position);
      int forWalking = secondsLeft - onwards[i];
      if (Math.abs(distance) <= forWalking) {
        // Each step past the stop needs another to return.
        longest = Math.max(longest, (forWalking + distance) / 2);
      }
    }
    return longest;
  }

  private static int bitLength(int number) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(number);
  }
}
