package dev.hideseek.benchmarks;

import dev.hideseek.tools.internal.load.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Entrants that take turns, round after round, so that a noisy minute hits all alike. */
final class Race implements AutoCloseable {
  private final Bench bench;
  private final Workload workload;
  private final Map<String, Entrant> entrants = new LinkedHashMap<>();

  Race(Bench bench, Workload workload) {
    this.bench = bench;
    this.workload = workload;
  }

  void enter(String name, Contender contender) throws IOException {
    enter(name, contender, Bench.PARTITIONS);
  }

  void enter(String name, Contender contender, int resultPartitions) throws IOException {
    entrants.put(name, new Entrant(bench, contender, workload, resultPartitions));
  }

  Map<String, Entrant> entrants() {
    return entrants;
  }

  /** Every other round runs backwards, so that nobody always follows the same rival. */
  List<Map.Entry<String, Entrant>> inOrderOf(int round) {
    List<Map.Entry<String, Entrant>> order = new ArrayList<>(entrants.entrySet());
    if (round % 2 != 0) {
      Collections.reverse(order);
    }
    return order;
  }

  /** Returns each entrant's queries a second in the rounds after the warm-up. */
  Figures run(boolean keyed, int warmupRounds) {
    Figures rates = new Figures();
    for (int round = -warmupRounds; round < bench.rounds; round++) {
      for (var entrant : inOrderOf(round)) {
        double rate = entrant.getValue().takeTurn(keyed);
        System.err.println(
            workload + ", round " + round + ", " + entrant.getKey() + ": " + Samples.format(rate));
        if (round >= 0) {
          rates.add(entrant.getKey(), rate);
        }
      }
    }
    return rates;
  }

  @Override
  public void close() {
    entrants.values().forEach(Entrant::close);
  }
}
