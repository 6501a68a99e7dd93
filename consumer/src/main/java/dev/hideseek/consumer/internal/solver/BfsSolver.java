package dev.hideseek.consumer.internal.solver;

import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Variant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The textbook search over all positions: BFS, or 0-1 BFS when teleports are free. It runs
 * backwards from k, so that the canonical path can then be read forwards from n.
 */
public final class BfsSolver implements RouteFinder {
  private static final int LAST = Query.MAX_POSITION;
  private static final int TIME_BITS = 17;

  /** The number of searches after which the stamps run out and the marks are cleared. */
  static final int GENERATIONS = (1 << (31 - TIME_BITS)) - 1;

  /** A position enters the deque at most twice, so this ring never fills. */
  private static final int RING_MASK = (1 << 18) - 1;

  /**
   * The search's stamp plus the time to k. Stamps fall from search to search, so a mark from an
   * earlier one reads as slower than any time, and nothing needs clearing.
   */
  private final int[] marks = new int[LAST + 1];

  private final int[] deque = new int[RING_MASK + 1];
  private final int[] ways = new int[LAST + 1];
  private final Route route = new Route();
  private int stamp;
  private int teleportSeconds;

  /** Made at the first moving target, because its workspace takes 6 MB. */
  private @Nullable BfsChase chase;

  @Override
  public Route solve(int n, int k, Variant variant) {
    if (variant == Variant.MOVING_TARGET) {
      chase = chase == null ? new BfsChase() : chase;
      return chase.solve(n, k);
    }
    search(k, variant, n);
    route.start(n, time(n));
    route.setWays(ways(n));
    while (route.end() != k) {
      int next = next(route.end());
      if (next == 2 * route.end()) {
        route.teleport(0);
      } else {
        route.walkTo(next);
      }
    }
    return route;
  }

  /**
   * Searches the whole line, after which {@link #time}, {@link #ways} and {@link #next} know every
   * position.
   */
  public void searchAll(int k, Variant variant) {
    search(k, variant, -1);
  }

  /** Returns the shortest time from a settled position to k. */
  public int time(int position) {
    return marks[position] - stamp;
  }

  /** Returns the number of fastest ways from a settled position, if the variant asks for it. */
  public int ways(int position) {
    return ways[position];
  }

  /** Returns the first of back, forward and teleport that stays on a fastest path. */
  public int next(int position) {
    int afterStep = marks[position] - 1;
    if (position > 0 && marks[position - 1] == afterStep) {
      return position - 1;
    }
    return position < LAST && marks[position + 1] == afterStep ? position + 1 : 2 * position;
  }

  /** Settles every position that is no further from k than n is. */
  private void search(int k, Variant variant, int n) {
    nextGeneration();
    teleportSeconds = variant.teleportSeconds();
    int head = 0;
    int tail = 0;
    marks[k] = stamp;
    deque[tail++] = k;
    while (head != tail) {
      int x = deque[head++ & RING_MASK];
      int mark = marks[x];
      if (n >= 0 && mark > marks[n]) {
        break;
      }
      if (x % 2 == 0 && improves(x / 2, mark + teleportSeconds)) {
        deque[(teleportSeconds == 0 ? --head : tail++) & RING_MASK] = x / 2;
      }
      if (x < LAST && improves(x + 1, mark + 1)) {
        deque[tail++ & RING_MASK] = x + 1;
      }
      if (x > 0 && improves(x - 1, mark + 1)) {
        deque[tail++ & RING_MASK] = x - 1;
      }
    }
    if (variant == Variant.COUNT_WAYS) {
      countWays(tail);
    }
  }

  /** The deque still holds the positions by rising time, so each sum finds its terms complete. */
  private void countWays(int positions) {
    ways[deque[0]] = 1;
    for (int i = 1; i < positions; i++) {
      int x = deque[i];
      ways[x] = waysThrough(x - 1, x) + waysThrough(x + 1, x) + waysThrough(2 * x, x);
    }
  }

  private int waysThrough(int next, int position) {
    return next >= 0 && next <= LAST && marks[next] == marks[position] - 1 ? ways[next] : 0;
  }

  private boolean improves(int position, int mark) {
    if (mark >= marks[position]) {
      return false;
    }
    marks[position] = mark;
    return true;
  }

  private void nextGeneration() {
    if (stamp == 0) {
      Arrays.fill(marks, Integer.MAX_VALUE);
      stamp = GENERATIONS << TIME_BITS;
    }
    stamp -= 1 << TIME_BITS;
  }
}
