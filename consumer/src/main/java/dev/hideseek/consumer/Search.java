package dev.hideseek.consumer;

import java.util.Locale;

/** The two ways to search. They give the same answers, paths included. */
public enum Search {
  /** Looks only at the positions that can lie on a fastest path. The default. */
  PRUNED,

  /** The textbook breadth-first search, in a workspace that each thread allocates once. */
  BFS;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
