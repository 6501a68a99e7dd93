package dev.hideseek.consumer.internal.solver;

import dev.hideseek.consumer.Search;
import dev.hideseek.schemas.Variant;

/** Finds the shortest time and the canonical path. Each thread needs its own. */
public interface RouteFinder {
  /** Returns a finder with a workspace of its own. */
  static RouteFinder of(Search search) {
    return search == Search.PRUNED ? new PrunedSolver() : new BfsSolver();
  }

  /** Returns this solver's one route, which the next call overwrites. */
  Route solve(int n, int k, Variant variant);
}
