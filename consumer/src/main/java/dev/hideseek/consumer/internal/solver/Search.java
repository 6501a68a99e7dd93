package dev.hideseek.consumer.internal.solver;

import java.util.Locale;

/** The two ways to search. They give the same answers. */
public enum Search {
  PRUNED,
  BFS;

  /** Returns a solver with a workspace of its own. */
  public Solver newSolver() {
    return this == PRUNED ? new PrunedSolver() : new BfsSolver();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
