package dev.hideseek.benchmarks;

import dev.hideseek.benchmarks.Exhaustive.Pair;
import dev.hideseek.consumer.internal.solver.BfsSolver;
import dev.hideseek.consumer.internal.solver.Route;
import dev.hideseek.consumer.internal.solver.RouteFinder;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Variant;
import java.util.ArrayList;
import java.util.List;

/**
 * Compares time, whole path and count of ways for every n and k. A round is one k, because one full
 * BFS from k answers every n. Equal waypoints mean equal paths.
 */
final class AllPairsComparison implements Exhaustive.Comparison {
  private static final int POSITIONS = Query.MAX_POSITION + 1;

  private final BfsSolver bfs = new BfsSolver();
  private final RouteFinder candidate;
  private final Variant variant;
  private final int[] next = new int[POSITIONS];
  private final int[] nextWaypoint = new int[POSITIONS];
  private long compared;

  AllPairsComparison(RouteFinder candidate, Variant variant) {
    this.candidate = candidate;
    this.variant = variant;
  }

  @Override
  public int rounds() {
    return POSITIONS;
  }

  @Override
  public List<Pair> differences(int k) {
    bfs.searchAll(k, variant);
    for (int x = 0; x < POSITIONS; x++) {
      next[x] = x == k ? k : bfs.next(x);
      // A walk ends where the walk from its next position ends, so that one is settled first.
      nextWaypoint[x] = next[x] == x - 1 && next[x - 1] == x - 2 ? nextWaypoint[x - 1] : next[x];
    }
    for (int x = POSITIONS - 2; x >= 0; x--) {
      if (next[x] == x + 1 && next[x + 1] == x + 2) {
        nextWaypoint[x] = nextWaypoint[x + 1];
      }
    }
    List<Pair> wrong = new ArrayList<>();
    for (int n = 0; n < POSITIONS; n++) {
      if (!matches(candidate.solve(n, k, variant), n, k)) {
        wrong.add(new Pair(n, k));
      }
    }
    compared += POSITIONS;
    return wrong;
  }

  @Override
  public long compared() {
    return compared;
  }

  private boolean matches(Route route, int n, int k) {
    if (variant == Variant.COUNT_WAYS && route.ways() != bfs.ways(n)) {
      return false;
    }
    int index = 0;
    for (int x = n; index < route.size() && route.waypoint(index++) == x; x = nextWaypoint[x]) {
      if (x == k) {
        return index == route.size() && route.time() == bfs.time(n);
      }
    }
    return false;
  }
}
