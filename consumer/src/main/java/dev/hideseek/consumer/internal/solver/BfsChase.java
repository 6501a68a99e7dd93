package dev.hideseek.consumer.internal.solver;

import static dev.hideseek.consumer.internal.solver.MovingTarget.LAST;

/**
 * The textbook search for a moving target. The seeker can waste two seconds by stepping back and
 * forth, so a position that it reaches once, it can reach again every other second. The search
 * therefore runs over states: a position, and whether the second is even or odd.
 *
 * <p>It runs forwards from n to find the time, and then backwards from the catch, so that the
 * canonical path can be read forwards.
 */
public final class BfsChase {
  private static final int STATES = 2 * (LAST + 1);

  /** For each state, the second at which it was first reached, plus one; or 0. */
  private final short[] marks = new short[STATES];

  private final int[] queue = new int[STATES];
  private final Route route = new Route();
  private int head;
  private int tail;
  private int depth;

  Route solve(int n, int k) {
    startAt(n);
    return route(n, k, time(k));
  }

  /** Begins a search, which then serves any number of calls to {@link #time}. */
  public void startAt(int position) {
    for (int i = 0; i < tail; i++) {
      marks[queue[i]] = 0;
    }
    head = 0;
    tail = 0;
    depth = 0;
    visit(position);
  }

  /** Returns the second at which a target that starts at k is caught, or escapes. */
  public int time(int k) {
    int second = 0;
    for (int target = k; target <= LAST && !isReached(target, second); target += second) {
      if (++second > depth) {
        searchOneSecond(true);
      }
    }
    return second;
  }

  /** Returns the canonical route for a known time. This ends the search that was under way. */
  public Route route(int n, int k, int time) {
    int goal = MovingTarget.position(k, time);
    if (goal > LAST) {
      return route.escape(time);
    }
    startAt(goal);
    while (depth < time) {
      searchOneSecond(false);
    }
    route.start(n, time);
    for (int left = time; left > 0; ) {
      int from = route.end();
      int next = next(from, left--);
      if (next == from - 1) {
        route.walkTo(next);
      } else if (next == from + 1) {
        for (; left > 0 && next(next, left) == next + 1; left--) {
          next++;
        }
        route.finishWalkAt(next);
      } else {
        route.teleport(0);
      }
    }
    return route;
  }

  /** Returns the first of back, forward and teleport after which the goal is still met in time. */
  private int next(int position, int secondsLeft) {
    if (position > 0 && isReached(position - 1, secondsLeft - 1)) {
      return position - 1;
    }
    return position < LAST && isReached(position + 1, secondsLeft - 1)
        ? position + 1
        : 2 * position;
  }

  private boolean isReached(int position, int second) {
    int mark = marks[2 * position + second % 2];
    return mark != 0 && mark - 1 <= second;
  }

  private void searchOneSecond(boolean forwards) {
    depth++;
    for (int end = tail; head < end; head++) {
      int position = queue[head] / 2;
      visit(position - 1);
      visit(position + 1);
      if (forwards) {
        visit(2 * position);
      } else if (position % 2 == 0) {
        visit(position / 2);
      }
    }
  }

  private void visit(int position) {
    int state = 2 * position + depth % 2;
    if (position >= 0 && position <= LAST && marks[state] == 0) {
      marks[state] = (short) (depth + 1);
      queue[tail++] = state;
    }
  }
}
