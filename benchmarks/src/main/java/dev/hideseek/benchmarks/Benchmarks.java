package dev.hideseek.benchmarks;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.hideseek.schemas.Variant;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the benchmarks that are named, and prints each figure against its target. */
@Command(name = "benchmarks/run", mixinStandardHelpOptions = true)
public final class Benchmarks implements Callable<Integer> {
  /** A cold start needs a warm broker, and deleting the wide topics would disturb what follows. */
  private enum Part {
    LONG,
    THROUGHPUT,
    COLD,
    LATENCY,
    PARTITIONS,
    COMPACT,
    AVRO,
    FAIRNESS,
    RESTART,
    MICRO,
    EXHAUSTIVE
  }

  @Parameters(description = "${COMPLETION-CANDIDATES}. Default: the first five.")
  private List<Part> parts = new ArrayList<>();

  @Option(names = "--rounds", description = "Default: 5.")
  private int rounds = 5;

  @Option(
      names = "--variant",
      description = "The variants for EXHAUSTIVE: ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Variant> variants = new ArrayList<>();

  @Option(
      names = "--earlier",
      description =
          "The launcher of an earlier release, to run beside this one in LATENCY and COMPACT.")
  private @Nullable Path earlier;

  @Option(
      names = "--mode",
      description =
          "The guarantees for LATENCY and COMPACT: ${COMPLETION-CANDIDATES}. Default: both.")
  private List<Mode> chosenModes = new ArrayList<>();

  @Option(
      names = "--warmup-seconds",
      description = "The traffic that each contender gets before LATENCY times it. Default: 45.")
  private int warmupSeconds = 45;

  @Option(
      names = "--folder",
      description =
          "Where the broker keeps up to 10 GB, such as /dev/shm. Default: the temporary folder.")
  private Path folder = Path.of(System.getProperty("java.io.tmpdir"));

  @Option(names = "--chart", description = "Draw the throughput table into this SVG file.")
  private @Nullable Path chart;

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Benchmarks()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    Targets targets = new Targets();
    List<Mode> modes = chosenModes.isEmpty() ? List.of(Mode.values()) : chosenModes;
    try (Bench bench = new Bench(rounds, folder, targets)) {
      for (Part part : parts.isEmpty() ? EnumSet.range(Part.LONG, Part.PARTITIONS) : parts) {
        long start = System.nanoTime();
        switch (part) {
          case LONG -> Throughput.longPaths(bench);
          case THROUGHPUT -> Throughput.small(bench, chart);
          case COLD -> Throughput.coldStart(bench);
          case LATENCY -> {
            for (Mode mode : modes) {
              new Latency(bench, mode).run(Duration.ofSeconds(warmupSeconds), earlier);
            }
          }
          case COMPACT -> Throughput.compact(bench, modes, earlier);
          case AVRO -> Throughput.avro(bench);
          case PARTITIONS -> Throughput.partitions(bench);
          case FAIRNESS -> Fairness.run(bench);
          case RESTART -> Restarts.run(bench);
          case MICRO -> Micro.run(targets);
          case EXHAUSTIVE ->
              (variants.isEmpty() ? List.of(Variant.values()) : variants)
                  .forEach(variant -> Exhaustive.run(targets, variant));
        }
        System.err.println(
            part + " took " + NANOSECONDS.toSeconds(System.nanoTime() - start) + " s");
      }
    }
    targets.print();
    return targets.allMet() ? 0 : 1;
  }
}
