package dev.hideseek.benchmarks.peers;

import dev.hideseek.schemas.Query;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** The BFS that one writes first: fresh arrays and a boxed deque for each query. */
public final class FreshSearch {
  private static final int LAST = Query.MAX_POSITION;

  final int time;
  final List<Integer> path = new ArrayList<>();

  public FreshSearch(int n, int k, int teleportSeconds) {
    int[] times = new int[LAST + 1];
    int[] next = new int[LAST + 1];
    Arrays.fill(times, Integer.MAX_VALUE);
    times[k] = 0;
    Deque<Integer> deque = new ArrayDeque<>(List.of(k));
    while (!deque.isEmpty() && times[deque.peekFirst()] <= times[n]) {
      int x = deque.pollFirst();
      for (int from : new int[] {x + 1, x - 1, x % 2 == 0 && x > 0 ? x / 2 : -1}) {
        int cost = 2 * from == x ? teleportSeconds : 1;
        if (from >= 0 && from <= LAST && times[x] + cost < times[from]) {
          times[from] = times[x] + cost;
          next[from] = x;
          if (cost == 0) {
            deque.addFirst(from);
          } else {
            deque.addLast(from);
          }
        } else if (from >= 0 && from <= LAST && times[x] + cost == times[from]) {
          // Back, forward and teleport lead to ever higher positions, so the lowest is canonical.
          next[from] = Math.min(next[from], x);
        }
      }
    }
    time = times[n];
    for (int x = n; x != k; x = next[x]) {
      path.add(x);
    }
    path.add(k);
  }
}
