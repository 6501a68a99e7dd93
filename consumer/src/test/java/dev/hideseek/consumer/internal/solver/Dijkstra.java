package dev.hideseek.consumer.internal.solver;

import dev.hideseek.schemas.Variant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** The definition of the answer, written for plainness alone. */
final class Dijkstra {
  private final int[] times;
  private final int k;
  private final int teleport;

  Dijkstra(int k, Variant variant, int positions) {
    this.k = k;
    teleport = variant.teleportSeconds();
    times = new int[positions];
    Arrays.fill(times, Integer.MAX_VALUE);
    PriorityQueue<int[]> queue = new PriorityQueue<>(Comparator.comparingInt(entry -> entry[1]));
    queue.add(new int[] {k, 0});
    while (!queue.isEmpty()) {
      int[] next = queue.poll();
      int x = next[0];
      if (x >= 0 && x < positions && times[x] == Integer.MAX_VALUE) {
        times[x] = next[1];
        queue.add(new int[] {x - 1, next[1] + 1});
        queue.add(new int[] {x + 1, next[1] + 1});
        queue.add(new int[] {x % 2 == 0 ? x / 2 : -1, next[1] + teleport});
      }
    }
  }

  int time(int n) {
    return times[n];
  }

  List<Integer> path(int n) {
    List<Integer> path = new ArrayList<>(List.of(n));
    for (int x = n; x != k; path.add(x)) {
      x = isFastestStep(x, x - 1) ? x - 1 : isFastestStep(x, x + 1) ? x + 1 : 2 * x;
    }
    return path;
  }

  private boolean isFastestStep(int from, int to) {
    return to >= 0
        && to < times.length
        && times[to] + (from == 1 && to == 2 ? teleport : 1) == times[from];
  }
}
