package dev.hideseek.benchmarks;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The figures of one latency race, as tables and against their targets. */
final class LatencyReport {
  static final String HIDESEEK = "hideseek";
  static final String BY_LOAD = "hideseek, as `load` times it";

  private final String title;
  private final Mode mode;
  private final Figures p50 = new Figures();
  private final Figures p99 = new Figures();
  private final Figures cores = new Figures();
  private final Figures idlePercent = new Figures();
  private final Figures commitRate = new Figures();
  private final Figures refusals = new Figures();
  private final Figures offsetRefusals = new Figures();

  LatencyReport(String title, Mode mode) {
    this.title = title;
    this.mode = mode;
  }

  void addLatency(String name, Probe.Millis millis) {
    p50.add(name, millis.p50());
    p99.add(name, millis.p99());
    System.err.printf(
        "%s, %s: p50 %s, p99 %s%n",
        mode, name, Samples.format(millis.p50()), Samples.format(millis.p99()));
  }

  void addCosts(String name, Duration turn, Duration cpu, double idleShare, Commits commits) {
    cores.add(name, (double) cpu.toNanos() / turn.toNanos());
    idlePercent.add(name, 100 * idleShare);
    if (mode == Mode.EXACTLY_ONCE) {
      if (commits.count() == 0) {
        throw new IllegalStateException("the brokers counted no commit of " + name);
      }
      commitRate.add(name, commits.count() * 1e9 / turn.toNanos());
      refusals.add(name, (double) commits.refusals() / commits.count());
      offsetRefusals.add(name, (double) commits.offsetRefusals() / commits.count());
    }
  }

  void print() {
    Table table =
        new Table(title, "p50 ms", "p99 ms", "cores, with the brokers'", "% of the machine idle");
    Table ratios = new Table("hideseek's time, as a ratio to", "p50", "p99");
    for (String name : p50.all().keySet()) {
      if (name.equals(BY_LOAD)) {
        table.add(name, p50.of(name), p99.of(name), "", "");
        continue;
      }
      table.add(name, p50.of(name), p99.of(name), cores.of(name), idlePercent.of(name));
      if (!name.equals(HIDESEEK)) {
        ratios.add(name, p50.ratio(HIDESEEK, name), p99.ratio(HIDESEEK, name));
      }
    }
    table.print();
    ratios.print();
    if (mode == Mode.EXACTLY_ONCE) {
      printCommits();
    }
  }

  /** {@code streams} and {@code earlier} name those contenders. */
  void judge(Bench bench, List<String> streams, List<String> earlier) {
    Targets targets = bench.targets;
    boolean exactlyOnce = mode == Mode.EXACTLY_ONCE;
    if (!streams.isEmpty()) {
      double p50Target = bench.shape.isReplicated() ? 0.5 : 0.7;
      double p99Target = bench.shape.isReplicated() ? 0.8 : 0.7;
      targets.atMost(
          title + ", p50: times Streams",
          againstTheBest(streams, p50),
          exactlyOnce ? p50Target : 1);
      targets.atMost(
          title + ", p99: times Streams",
          againstTheBest(streams, p99),
          exactlyOnce ? p99Target : 1);
    }
    if (exactlyOnce && bench.shape.isReplicated()) {
      targets.atMost(title + ": CONCURRENT_TRANSACTIONS a commit", refusals.of(HIDESEEK), 0.1);
    }
    if (p50.all().containsKey(BY_LOAD)) {
      targets.atMost(
          title + ", p50: ms that `load` adds", p50.of(BY_LOAD).minus(p50.of(HIDESEEK)), 0.5);
    }
    for (String name : earlier) {
      targets.atMost(title + ", p50: times " + name, p50.ratio(HIDESEEK, name), 1.1);
      targets.atMost(title + ", CPU: times " + name, cores.ratio(HIDESEEK, name), 1.1);
    }
  }

  private void printCommits() {
    Table table =
        new Table(
            "transactions",
            "commits a second",
            "CONCURRENT_TRANSACTIONS a commit, once for each partition",
            "passed on to the client for its offsets");
    commitRate
        .all()
        .forEach((name, rate) -> table.add(name, rate, refusals.of(name), offsetRefusals.of(name)));
    table.print();
  }

  private static Samples againstTheBest(List<String> rivals, Figures millis) {
    return Collections.max(
        rivals.stream().map(name -> millis.ratio(HIDESEEK, name)).toList(),
        Comparator.comparingDouble(Samples::median));
  }
}
