package dev.hideseek.consumer;

import dev.hideseek.consumer.internal.solver.RouteFinder;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Result;

/**
 * Answers queries with no Kafka, exactly as the processor does.
 *
 * <pre>{@code
 * Result result = new Solver().solve(Query.of(5, 17));
 * }</pre>
 *
 * <p>A solver reuses one workspace for all its queries, so each thread needs its own.
 */
public final class Solver {
  private final RouteFinder finder;

  /** Creates a solver that uses the pruned search. */
  public Solver() {
    this(Search.PRUNED);
  }

  /** Creates a solver that uses this search. */
  public Solver(Search search) {
    finder = RouteFinder.of(search);
  }

  /** Returns the shortest time and the canonical path. The result has no source. */
  public Result solve(Query query) {
    return finder.solve(query.n(), query.k(), query.variant()).toResult(query, null);
  }
}
