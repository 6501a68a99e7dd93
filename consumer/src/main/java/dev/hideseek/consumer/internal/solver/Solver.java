package dev.hideseek.consumer.internal.solver;

import dev.hideseek.schemas.Variant;

/** Finds the shortest time and the canonical path. Each thread needs its own. */
public interface Solver {
  /** Returns this solver's one route, which the next call overwrites. */
  Route solve(int n, int k, Variant variant);
}
