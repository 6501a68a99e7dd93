package dev.hideseek.benchmarks;

import dev.hideseek.benchmarks.Lineup.Peer;
import dev.hideseek.schemas.ValueFormat;
import dev.hideseek.testkit.RegistryProcess;
import dev.hideseek.tools.internal.load.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Races a backlog of compact queries, in the chosen modes and formats. */
final class Compact {
  private static final String HIDESEEK = "hideseek";

  /** One of ours should be at least {@code target} times as fast as its rival. */
  private record Duel(String ours, String rival, double target) {}

  private final Bench bench;
  private final Lineup lineup;
  private final List<Duel> duels = new ArrayList<>();
  private @Nullable RegistryProcess registry;

  Compact(Bench bench, Lineup lineup) {
    this.bench = bench;
    this.lineup = lineup;
  }

  void run() throws IOException, InterruptedException {
    boolean needsRegistry = !lineup.formats().equals(List.of(ValueFormat.JSON));
    try (RegistryProcess started = needsRegistry ? new RegistryProcess(Path.of(".")) : null;
        Race race = new Race(bench, Workload.COMPACT)) {
      registry = started;
      for (Mode mode : lineup.modes()) {
        for (ValueFormat format : lineup.formats()) {
          enterAll(race, mode, format);
        }
      }
      int warmupRounds = bench.pace.warmupRounds(bench.shape);
      for (Keys keys :
          lineup.keys(bench.shape.isReplicated() ? List.of(Keys.KEYED) : List.of(Keys.values()))) {
        report("compact, " + keys + ", " + bench.shape, race.run(keys, warmupRounds));
        warmupRounds = 1;
      }
    }
  }

  private void enterAll(Race race, Mode mode, ValueFormat format)
      throws IOException, InterruptedException {
    String ours = enter(race, HIDESEEK, mode.of(Contender.HIDESEEK), mode, format);
    if (format != ValueFormat.JSON && lineup.formats().contains(ValueFormat.JSON)) {
      double target = format == ValueFormat.AVRO ? 1 : 0.8;
      duels.add(new Duel(ours, name(HIDESEEK, mode, ValueFormat.JSON), target));
    }
    if (lineup.has(Peer.STREAMS) && (format == ValueFormat.JSON || format == ValueFormat.AVRO)) {
      String streams = enter(race, "Kafka Streams", mode.streamsUnderABacklog(), mode, format);
      duels.add(new Duel(ours, streams, timesStreams(mode, format)));
    }
    for (EarlierBuild build : lineup.earlier()) {
      if (build.offers(mode, format)) {
        String earlier = enter(race, build.toString(), mode.of(build.contender()), mode, format);
        duels.add(new Duel(ours, earlier, 0.9));
      }
    }
  }

  private String enter(Race race, String who, Contender contender, Mode mode, ValueFormat format)
      throws IOException {
    String name = name(who, mode, format);
    race.enter(
        name,
        registry == null || format == ValueFormat.JSON
            ? contender
            : contender.withFormat(format, registry.url()));
    return name;
  }

  private double timesStreams(Mode mode, ValueFormat format) {
    if (format != ValueFormat.JSON) {
      return 1;
    }
    if (bench.shape.isReplicated()) {
      return 1.5;
    }
    return mode == Mode.EXACTLY_ONCE ? 2 : 1.8;
  }

  private void report(String title, Race.Outcome outcome) {
    Figures rates = outcome.rates();
    Figures cpu = outcome.cpuMicros();
    Table table = new Table(title, "queries a second", "CPU microseconds a query");
    rates.all().forEach((name, rate) -> table.add(name, rate, cpu.of(name)));
    table.print();
    Table ratios = new Table("as a ratio", "to", "rate", "CPU a query");
    for (Duel duel : duels) {
      Samples timesAsFast = rates.ratio(duel.ours, duel.rival);
      ratios.add(duel.ours, duel.rival, timesAsFast, cpu.ratio(duel.ours, duel.rival));
      bench.targets.atLeast(
          title + ", " + duel.ours + ": times " + duel.rival, timesAsFast, duel.target);
    }
    // Two earlier builds tell what changed between them.
    List<EarlierBuild> earlier = lineup.earlier();
    for (int i = 1; i < earlier.size(); i++) {
      String later = name(earlier.get(i).toString(), Mode.EXACTLY_ONCE, ValueFormat.JSON);
      String before = name(earlier.get(i - 1).toString(), Mode.EXACTLY_ONCE, ValueFormat.JSON);
      if (rates.all().containsKey(later)) {
        ratios.add(later, before, rates.ratio(later, before), cpu.ratio(later, before));
      }
    }
    ratios.print();
  }

  private static String name(String who, Mode mode, ValueFormat format) {
    return who + ", " + mode + (format == ValueFormat.JSON ? "" : ", " + format.label());
  }
}
