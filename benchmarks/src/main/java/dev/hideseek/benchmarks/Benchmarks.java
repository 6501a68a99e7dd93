package dev.hideseek.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the benchmarks that are named, or all, and prints each figure against its target. */
@Command(name = "benchmarks/run", mixinStandardHelpOptions = true)
public final class Benchmarks implements Callable<Integer> {
  private enum Part {
    THROUGHPUT,
    LATENCY,
    LOAD,
    THREADS,
    BACKLOG,
    RESTART,
    MICRO,
    STARTUP,
    EXHAUSTIVE
  }

  @Parameters(description = "${COMPLETION-CANDIDATES}. Default: all but EXHAUSTIVE.")
  private List<Part> parts = new ArrayList<>();

  @Option(names = "--rounds", description = "Default: 3.")
  private int rounds = 3;

  @Option(names = "--records", description = "The backlog of small queries. Default: 20 million.")
  private int records = 20_000_000;

  @Option(
      names = "--only",
      description =
          "The rows of the throughput table to run, as a pattern such as 'long.*(bare|hideseek)'.")
  private Pattern only = Pattern.compile("");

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
    try (Bench bench = new Bench(rounds, records, folder, targets)) {
      for (Part part :
          parts.isEmpty() ? EnumSet.complementOf(EnumSet.of(Part.EXHAUSTIVE)) : parts) {
        switch (part) {
          case THROUGHPUT -> new Throughput(bench, only).run(chart);
          case LATENCY -> Latency.run(bench);
          case LOAD -> Latency.generator(bench);
          case THREADS -> Scaling.threads(bench);
          case BACKLOG -> Scaling.backlog(bench);
          case RESTART -> Restarts.run(bench);
          case MICRO -> Micro.run(targets);
          case STARTUP -> Startup.run(targets);
          case EXHAUSTIVE -> Exhaustive.run(targets);
        }
      }
    }
    targets.print();
    return targets.allMet() ? 0 : 1;
  }
}
