package dev.hideseek.benchmarks.micro;

import dev.hideseek.benchmarks.peers.FreshSearch;
import dev.hideseek.consumer.Search;
import dev.hideseek.consumer.internal.solver.Route;
import dev.hideseek.consumer.internal.solver.RouteFinder;
import dev.hideseek.schemas.Query;
import dev.hideseek.tools.internal.load.Workload;
import java.util.Arrays;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The three searches on the same queries. */
@State(Scope.Thread)
public class SearchBenchmark {
  private static final int QUERIES = 1 << 14;

  @Param({"COMPACT", "SHORT"})
  public String workload = "";

  private final RouteFinder pruned = RouteFinder.of(Search.PRUNED);
  private final RouteFinder bfs = RouteFinder.of(Search.BFS);
  private final Query[] queries = new Query[QUERIES];
  private int next;

  @Setup
  public void makeQueries() {
    Arrays.setAll(queries, number -> Workload.valueOf(workload).query(1, number));
  }

  @Benchmark
  public Route pruned() {
    Query query = queries[next++ & (QUERIES - 1)];
    return pruned.solve(query.n(), query.k(), query.variant());
  }

  @Benchmark
  public Route bfs() {
    Query query = queries[next++ & (QUERIES - 1)];
    return bfs.solve(query.n(), query.k(), query.variant());
  }

  @Benchmark
  public FreshSearch freshArrays() {
    Query query = queries[next++ & (QUERIES - 1)];
    return new FreshSearch(query.n(), query.k(), query.variant().teleportSeconds());
  }
}
