package dev.hideseek.benchmarks;

import dev.hideseek.consumer.Search;
import dev.hideseek.consumer.internal.solver.RouteFinder;
import dev.hideseek.schemas.Variant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** Holds the pruned search against BFS, on all cores. Each variant can be checked on its own. */
final class Exhaustive {
  /** One thread's comparison of a search with BFS. A round is all that one full BFS answers. */
  interface Comparison {
    int rounds();

    /** Returns the pairs on which the searches disagree. */
    List<Pair> differences(int round);

    /** Returns how many answers were compared so far. */
    long compared();
  }

  record Pair(int n, int k) {}

  private Exhaustive() {}

  static void run(Targets targets, Variant variant) {
    List<Comparison> comparisons =
        Stream.generate(() -> comparison(RouteFinder.of(Search.PRUNED), variant))
            .limit(Runtime.getRuntime().availableProcessors())
            .toList();
    int rounds = comparisons.get(0).rounds();
    AtomicInteger nextRound = new AtomicInteger();
    LongAdder differences = new LongAdder();
    long start = System.nanoTime();
    try (ProgressBar bar = progressBar(variant.label(), rounds)) {
      comparisons.parallelStream()
          .forEach(
              comparison -> {
                for (int round; (round = nextRound.getAndIncrement()) < rounds; bar.step()) {
                  List<Pair> wrong = comparison.differences(round);
                  if (!wrong.isEmpty()) {
                    System.err.println("\nThe searches differ on " + wrong.get(0));
                  }
                  differences.add(wrong.size());
                }
              });
    }
    System.out.printf(
        Locale.ROOT,
        "%n%s: compared %,d answers in %.0f s%n",
        variant.label(),
        comparisons.stream().mapToLong(Comparison::compared).sum(),
        (System.nanoTime() - start) / 1e9);
    targets.atMost(
        "answers in which the searches differ: " + variant.label(), differences.doubleValue(), 0);
  }

  static Comparison comparison(RouteFinder candidate, Variant variant) {
    return variant == Variant.MOVING_TARGET
        ? new ChaseComparison(candidate)
        : new AllPairsComparison(candidate, variant);
  }

  private static ProgressBar progressBar(String name, int rounds) {
    return new ProgressBarBuilder()
        .setTaskName(name)
        .setInitialMax(rounds)
        .setStyle(ProgressBarStyle.ASCII)
        .setConsumer(new DelegatingProgressBarConsumer(text -> System.err.print("\r" + text), 79))
        .build();
  }
}
