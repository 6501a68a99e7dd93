package dev.hideseek.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.testkit.ChildProcess;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.testkit.Wait;
import dev.hideseek.tools.internal.load.LoadPlan;
import dev.hideseek.tools.internal.load.LoadReport;
import dev.hideseek.tools.internal.load.LoadTest;
import dev.hideseek.tools.internal.load.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The time from a query's schedule until its result is read, in one mode, and what that costs. */
final class Latency {
  private static final String HIDESEEK = "hideseek";
  private static final String BY_LOAD = "hideseek, as `load` times it";
  private static final String EARLIER = "the earlier release";
  private static final int RATE = 5_000;
  private static final Duration TURN = Duration.ofSeconds(3);

  private final Bench bench;
  private final Mode mode;
  private final Figures p50 = new Figures();
  private final Figures p99 = new Figures();
  private final Figures cpu = new Figures();
  private final Map<String, Probe> probes = new HashMap<>();

  Latency(Bench bench, Mode mode) {
    this.bench = bench;
    this.mode = mode;
  }

  /**
   * Runs the race and prints it.
   *
   * @param warmup how long each contender has traffic before it is timed
   * @param earlier the launcher of another release, which runs beside exactly-once
   */
  void run(Duration warmup, @Nullable Path earlier) throws Exception {
    try (Race race = new Race(bench, Workload.COMPACT)) {
      race.enter(HIDESEEK, mode.hideseek());
      for (var streams : mode.quickestStreams().entrySet()) {
        race.enter(streams.getKey(), streams.getValue());
      }
      if (earlier != null && mode == Mode.EXACTLY_ONCE) {
        race.enter(EARLIER, Contender.of(earlier));
      }
      race.entrants()
          .forEach((name, entrant) -> probes.put(name, new Probe(entrant, Workload.COMPACT)));
      try {
        warmUp(race, warmup);
        for (int round = 0; round < bench.rounds; round++) {
          for (var entrant : race.inOrderOf(round)) {
            takeTurn(round, entrant.getKey(), entrant.getValue());
          }
        }
      } finally {
        probes.values().forEach(Probe::close);
      }
      ChildProcess hideseek = requireNonNull(race.entrants().get(HIDESEEK)).process;
      bench.targets.atMost(mode + ", idle: percent of a core", idlePercent(hideseek), 2);
    }
    report();
  }

  /** Half of hideseek's traffic comes from {@code load}, whose own code must be compiled too. */
  private void warmUp(Race race, Duration warmup) {
    // A first answer shows that a contender is up, so its start takes nothing from its warm-up.
    probes.values().forEach(probe -> probe.measure(10, Duration.ofSeconds(1)));
    Duration half = warmup.dividedBy(2).plus(Probe.LEAD_IN);
    race.entrants()
        .forEach(
            (name, entrant) -> {
              var unused = name.equals(HIDESEEK) ? load(entrant, half) : probe(name, half);
            });
    race.entrants().keySet().forEach(name -> probe(name, half));
  }

  private void takeTurn(int round, String name, Entrant entrant) throws IOException {
    Duration before = entrant.process.cpuTime().plus(bench.brokerCpuTime());
    note(round, name, probe(name, TURN));
    Duration used = entrant.process.cpuTime().plus(bench.brokerCpuTime()).minus(before);
    cpu.add(name, (double) used.toNanos() / TURN.toNanos());
    if (name.equals(HIDESEEK)) {
      note(round, BY_LOAD, load(entrant, TURN));
    }
  }

  private void note(int round, String name, Probe.Millis millis) {
    p50.add(name, millis.p50());
    p99.add(name, millis.p99());
    System.err.printf(
        "%s, round %s, %s: p50 %s, p99 %s%n",
        mode, round, name, Samples.format(millis.p50()), Samples.format(millis.p99()));
  }

  private void report() {
    Table table =
        new Table(mode + ", at 5,000 a second", "p50 ms", "p99 ms", "cores, with the broker's");
    p50.all()
        .forEach(
            (name, median) ->
                table.add(name, median, p99.of(name), name.equals(BY_LOAD) ? "" : cpu.of(name)));
    table.print();
    double target = mode == Mode.EXACTLY_ONCE ? 0.7 : 1;
    bench.targets.atMost(mode + ", p50: times Streams", againstTheBestStreams(p50), target);
    bench.targets.atMost(mode + ", p99: times Streams", againstTheBestStreams(p99), target);
    bench.targets.atMost(
        mode + ", p50: ms that `load` adds", p50.of(BY_LOAD).minus(p50.of(HIDESEEK)), 0.5);
    if (p50.all().containsKey(EARLIER)) {
      bench.targets.atMost("p50: times " + EARLIER, p50.ratio(HIDESEEK, EARLIER), 1.1);
      bench.targets.atMost("CPU: times " + EARLIER, cpu.ratio(HIDESEEK, EARLIER), 1.1);
    }
  }

  private Samples againstTheBestStreams(Figures millis) {
    return Collections.max(
        mode.quickestStreams().keySet().stream().map(name -> millis.ratio(HIDESEEK, name)).toList(),
        Comparator.comparingDouble(Samples::median));
  }

  private Probe.Millis probe(String name, Duration duration) {
    return requireNonNull(probes.get(name)).measure(RATE, duration);
  }

  private static Probe.Millis load(Entrant entrant, Duration duration) {
    Pipeline pipeline = entrant.pipeline;
    Connection connection =
        new Connection(
            Map.of("bootstrap.servers", pipeline.properties().get("bootstrap.servers")),
            Wait.LIMIT);
    LoadPlan plan =
        LoadPlan.constantRate(Workload.COMPACT, RATE, duration).withWarmup(Probe.LEAD_IN);
    LoadReport report = new LoadTest(connection, pipeline.topics(), plan).run();
    if (report.verdict().equals(LoadReport.FAULT)) {
      throw new IllegalStateException(report.findings() + entrant.process.err());
    }
    return new Probe.Millis(report.latencyMillis().p50(), report.latencyMillis().p99());
  }

  private static double idlePercent(ChildProcess process) throws InterruptedException {
    Duration idle = Duration.ofSeconds(5);
    Duration before = process.cpuTime();
    Thread.sleep(idle.toMillis());
    return 100.0 * process.cpuTime().minus(before).toNanos() / idle.toNanos();
  }
}
