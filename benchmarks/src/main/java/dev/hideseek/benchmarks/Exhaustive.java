package dev.hideseek.benchmarks;

import dev.hideseek.consumer.Search;
import dev.hideseek.consumer.internal.solver.BfsSolver;
import dev.hideseek.consumer.internal.solver.Route;
import dev.hideseek.consumer.internal.solver.RouteFinder;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Variant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/**
 * Holds the pruned search against BFS, in time and whole path. One full BFS from k answers every n,
 * and equal waypoints mean equal paths.
 */
final class Exhaustive {
  private static final int POSITIONS = Query.MAX_POSITION + 1;

  private final BfsSolver bfs = new BfsSolver();
  private final RouteFinder candidate;
  private final int[] next = new int[POSITIONS];
  private final int[] nextWaypoint = new int[POSITIONS];

  Exhaustive(RouteFinder candidate) {
    this.candidate = candidate;
  }

  static void run(Targets targets) {
    ThreadLocal<Exhaustive> checks =
        ThreadLocal.withInitial(() -> new Exhaustive(RouteFinder.of(Search.PRUNED)));
    AtomicInteger nextK = new AtomicInteger();
    LongAdder pairs = new LongAdder();
    LongAdder differences = new LongAdder();
    long start = System.nanoTime();
    try (ProgressBar bar =
        new ProgressBarBuilder()
            .setTaskName("k")
            .setInitialMax(POSITIONS)
            .setStyle(ProgressBarStyle.ASCII)
            .setConsumer(
                new DelegatingProgressBarConsumer(text -> System.err.print("\r" + text), 79))
            .build()) {
      IntStream.range(0, Runtime.getRuntime().availableProcessors())
          .parallel()
          .forEach(
              core -> {
                for (int k; (k = nextK.getAndIncrement()) < POSITIONS; bar.step()) {
                  for (Variant variant : Variant.values()) {
                    List<Integer> wrong = checks.get().differences(k, variant);
                    if (!wrong.isEmpty()) {
                      System.err.println(
                          "\nThe searches differ from "
                              + wrong.get(0)
                              + " to "
                              + k
                              + ", "
                              + variant.label());
                    }
                    differences.add(wrong.size());
                    pairs.add(POSITIONS);
                  }
                }
              });
    }
    System.out.printf(
        Locale.ROOT,
        "%nCompared %,d answers in %.0f s%n",
        pairs.sum(),
        (System.nanoTime() - start) / 1e9);
    targets.atMost("answers in which the searches differ", differences.doubleValue(), 0);
  }

  /** Returns each n for which the searches disagree on the way to this k. */
  List<Integer> differences(int k, Variant variant) {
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
    List<Integer> wrong = new ArrayList<>();
    for (int n = 0; n < POSITIONS; n++) {
      if (!matches(candidate.solve(n, k, variant), n, k)) {
        wrong.add(n);
      }
    }
    return wrong;
  }

  private boolean matches(Route route, int n, int k) {
    int index = 0;
    for (int x = n; index < route.size() && route.waypoint(index++) == x; x = nextWaypoint[x]) {
      if (x == k) {
        return index == route.size() && route.time() == bfs.time(n);
      }
    }
    return false;
  }
}
