package dev.hideseek.benchmarks;

import static java.util.Objects.requireNonNull;

import com.sun.management.OperatingSystemMXBean;
import dev.hideseek.benchmarks.Lineup.Peer;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.schemas.ValueFormat;
import dev.hideseek.testkit.ChildProcess;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.testkit.Wait;
import dev.hideseek.tools.internal.load.LoadPlan;
import dev.hideseek.tools.internal.load.LoadReport;
import dev.hideseek.tools.internal.load.LoadTest;
import dev.hideseek.tools.internal.load.SendSchedule;
import dev.hideseek.tools.internal.load.Traffic;
import dev.hideseek.tools.internal.load.Workload;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Races the time from a query's schedule until its result is read, in one mode. */
final class Latency {
  private static final OperatingSystemMXBean MACHINE =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

  private final Bench bench;
  private final Lineup lineup;
  private final Mode mode;
  private final int rate;
  private final Duration turn;
  private final List<Keys> keyings;
  private final List<String> streams = new ArrayList<>();
  private final List<String> earlier = new ArrayList<>();
  private final Map<String, Probe> probes = new HashMap<>();

  Latency(Bench bench, Lineup lineup, Mode mode) {
    this.bench = bench;
    this.lineup = lineup;
    this.mode = mode;
    rate = bench.pace.rate(bench.shape);
    turn = bench.pace.latencyTurn(bench.shape);
    keyings = lineup.keys(List.of(bench.shape.isReplicated() ? Keys.KEYED : Keys.KEYLESS));
  }

  /** Runs the race and prints it. */
  void run() throws Exception {
    try (Race race = new Race(bench, Workload.COMPACT)) {
      for (var contender : contenders().entrySet()) {
        race.enter(contender.getKey(), contender.getValue());
      }
      race.entrants()
          .forEach((name, entrant) -> probes.put(name, new Probe(entrant, Workload.COMPACT)));
      try {
        warmUp(race);
        for (Keys keys : keyings) {
          runRounds(race, keys);
        }
      } finally {
        probes.values().forEach(Probe::close);
      }
      if (!bench.shape.isReplicated()) {
        ChildProcess ours = requireNonNull(race.entrants().get(LatencyReport.HIDESEEK)).process;
        bench.targets.atMost(mode + ", idle: percent of a core", idlePercent(ours), 2);
      }
    }
  }

  private Map<String, Contender> contenders() throws IOException, InterruptedException {
    Map<String, Contender> all = new LinkedHashMap<>();
    all.put(LatencyReport.HIDESEEK, mode.of(Contender.HIDESEEK));
    if (lineup.has(Peer.STREAMS)) {
      Map<String, Contender> quickest = mode.quickestStreams(lineup.streamsCommitMillis());
      all.putAll(quickest);
      streams.addAll(quickest.keySet());
    }
    for (EarlierBuild build : lineup.earlier()) {
      if (build.offers(mode, ValueFormat.JSON)) {
        all.put(build.toString(), mode.of(build.contender()));
        earlier.add(build.toString());
      }
    }
    if (mode == Mode.EXACTLY_ONCE && lineup.has(Peer.BARE)) {
      all.put("bare loop", Contender.EAGER);
    }
    if (mode == Mode.EXACTLY_ONCE
        && lineup.has(Peer.BARE_BY_LEADER)
        && bench.shape.isReplicated()) {
      all.put("bare loop, one leader after the other", Contender.EAGER_BY_LEADER);
    }
    return all;
  }

  private void warmUp(Race race) {
    Keys keys = keyings.get(0);
    // A first answer shows that a contender is up, so its start takes nothing from its warm-up.
    probeAllAtOnce(10, Duration.ofSeconds(1), keys);
    if (bench.shape.isReplicated()) {
      // Here a contender mostly waits for the brokers, so all can warm up in the same time.
      probeAllAtOnce(rate, bench.pace.warmup(bench.shape).plus(Probe.LEAD_IN), keys);
      // That leaves the compilers little CPU, so they finish their work in untimed rounds.
      for (int round = 0; round < bench.pace.warmupRounds(bench.shape); round++) {
        probes.keySet().forEach(name -> probe(name, turn, keys));
      }
      return;
    }
    // Half of hideseek's traffic comes from `load`, whose own code must be compiled too.
    Duration half = bench.pace.warmup(bench.shape).dividedBy(2).plus(Probe.LEAD_IN);
    race.entrants()
        .forEach(
            (name, entrant) -> {
              var unused = timesLoad(name, keys) ? load(entrant, half) : probe(name, half, keys);
            });
    race.entrants().keySet().forEach(name -> probe(name, half, keys));
  }

  private void runRounds(Race race, Keys keys) throws IOException {
    String title =
        "%s, %s, %s a second, %s".formatted(mode, keys, Samples.format(rate), bench.shape);
    LatencyReport report = new LatencyReport(title, mode);
    for (int round = 0; round < bench.rounds; round++) {
      for (var entrant : race.inOrderOf(round)) {
        takeTurn(entrant.getKey(), entrant.getValue(), keys, report);
      }
    }
    report.print();
    report.judge(bench, streams, earlier);
  }

  private void takeTurn(String name, Entrant entrant, Keys keys, LatencyReport report)
      throws IOException {
    Commits commitsBefore = bench.commits();
    Duration cpuBefore = entrant.process.cpuTime().plus(bench.brokerCpuTime());
    // Each reading covers the time since the one before.
    double unused = MACHINE.getCpuLoad();
    Probe.Millis millis = probe(name, turn, keys);
    double idleShare = 1 - MACHINE.getCpuLoad();
    Duration cpu = entrant.process.cpuTime().plus(bench.brokerCpuTime()).minus(cpuBefore);
    report.addLatency(name, millis);
    report.addCosts(name, turn, cpu, idleShare, bench.commits().since(commitsBefore));
    if (timesLoad(name, keys)) {
      report.addLatency(LatencyReport.BY_LOAD, load(entrant, turn));
    }
  }

  private boolean timesLoad(String name, Keys keys) {
    return name.equals(LatencyReport.HIDESEEK)
        && keys == Keys.KEYLESS
        && !bench.shape.isReplicated()
        && lineup.has(Peer.LOAD);
  }

  private Probe.Millis probe(String name, Duration duration, Keys keys) {
    return requireNonNull(probes.get(name)).measure(rate, duration, keys);
  }

  private void probeAllAtOnce(int perSecond, Duration duration, Keys keys) {
    probes.values().stream()
        .map(
            probe ->
                CompletableFuture.runAsync(
                    () -> probe.measure(perSecond, duration, keys),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private Probe.Millis load(Entrant entrant, Duration duration) {
    Pipeline pipeline = entrant.pipeline;
    Connection connection =
        new Connection(
            Map.of("bootstrap.servers", pipeline.properties().get("bootstrap.servers")),
            Wait.LIMIT);
    LoadPlan plan =
        new LoadPlan(
            Traffic.of(Workload.COMPACT, Bench.SEED),
            SendSchedule.forDuration(rate, duration),
            Probe.LEAD_IN,
            /* maxP99= */ null,
            /* allowDuplicates= */ false,
            Map.of());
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
