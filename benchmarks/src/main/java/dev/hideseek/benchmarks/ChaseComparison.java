package dev.hideseek.benchmarks;

import dev.hideseek.benchmarks.Exhaustive.Pair;
import dev.hideseek.consumer.internal.solver.BfsChase;
import dev.hideseek.consumer.internal.solver.Route;
import dev.hideseek.consumer.internal.solver.RouteFinder;
import dev.hideseek.schemas.Variant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Compares the answers for a moving target, whose 250 billion pairs are too many to try. A round is
 * one n, because one BFS from n gives the time for every k.
 *
 * <p>The edges are the 301 positions at each end of the line and around its middle, where teleports
 * stop fitting. Each edge position and 1,600 seeded ones are an n. Time and path are compared for
 * every k on an edge and for 100 seeded k, and the time alone for 4,000 more.
 */
final class ChaseComparison implements Exhaustive.Comparison {
  private static final int LAST = Variant.MOVING_TARGET.maxPosition();
  private static final int[] EDGES =
      IntStream.of(0, LAST / 2 - 150, LAST - 300)
          .flatMap(first -> IntStream.rangeClosed(first, first + 300))
          .toArray();
  private static final int SEEDED_STARTS = 1_600;
  private static final int SEEDED_PATHS = 100;
  private static final int SEEDED_TIMES = 4_000;

  private final BfsChase times = new BfsChase();
  private final BfsChase paths = new BfsChase();
  private final RouteFinder candidate;
  private long compared;

  ChaseComparison(RouteFinder candidate) {
    this.candidate = candidate;
  }

  @Override
  public int rounds() {
    return EDGES.length + SEEDED_STARTS;
  }

  @Override
  public List<Pair> differences(int round) {
    SplittableRandom random = new SplittableRandom(round);
    int n = round < EDGES.length ? EDGES[round] : position(random);
    times.startAt(n);
    List<Pair> wrong = new ArrayList<>();
    int withPath = EDGES.length + SEEDED_PATHS;
    for (int i = 0; i < withPath + SEEDED_TIMES; i++, compared++) {
      int k = i < EDGES.length ? EDGES[i] : position(random);
      int time = times.time(k);
      Route route = candidate.solve(n, k, Variant.MOVING_TARGET);
      if (route.time() != time
          || (i < withPath
              && !Arrays.equals(route.toWaypoints(), paths.route(n, k, time).toWaypoints()))) {
        wrong.add(new Pair(n, k));
      }
    }
    return wrong;
  }

  @Override
  public long compared() {
    return compared;
  }

  /**
   * Half are uniform. The others are drawn from the lower parts, where ways have more teleports.
   */
  private static int position(SplittableRandom random) {
    return random.nextInt(1 + (random.nextBoolean() ? LAST : LAST >> random.nextInt(1, 11)));
  }
}
