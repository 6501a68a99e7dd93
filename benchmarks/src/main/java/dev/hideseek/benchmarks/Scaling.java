package dev.hideseek.benchmarks;

import dev.hideseek.testkit.ChildProcess;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.testkit.Wait;
import dev.hideseek.tools.internal.load.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** How the processor takes more threads, more backlog, and no work at all. */
final class Scaling {
  private static final Pattern HEAP_AFTER_COLLECTION = Pattern.compile("Pause Full.*->(\\d+)M");
  private static final Duration IDLE = Duration.ofSeconds(20);

  private Scaling() {}

  static void threads(Bench bench) throws Exception {
    List<Samples> rates = List.of(new Samples(), new Samples());
    int backlog = bench.records / 20;
    try (Pipeline filled = bench.pipeline()) {
      Bench.fill(filled, Workload.COMPACT, false, backlog);
      for (int turn = 0; turn < 2 * bench.rounds; turn++) {
        try (Pipeline pipeline = filled.withSameQueries();
            ChildProcess process =
                new ChildProcess(
                    Contender.hideseek(
                        pipeline.groupFlags(),
                        "serve",
                        "--solver=bfs",
                        "--threads=" + (1 + turn % 2)))) {
          rates.get(turn % 2).add(bench.measure(process, pipeline, backlog).perSecond());
        }
      }
    }
    Table table = new Table("`--solver bfs`, compact", "queries a second");
    table.add("one thread", rates.get(0));
    table.add("two threads", rates.get(1));
    table.print();
    bench.targets.atLeast(
        "`--solver bfs`: two threads against one",
        rates.get(1).median() / rates.get(0).median(),
        1.7);
  }

  /** One warm process meets both backlogs in turn; it is frozen while each builds up. */
  static void backlog(Bench bench) throws Exception {
    List<Integer> sizes = List.of(bench.records / 10, bench.records);
    List<Samples> rates = List.of(new Samples(), new Samples());
    List<Samples> heaps = List.of(new Samples(), new Samples());
    Path log = bench.folder().resolve("gc.log");
    try (Pipeline pipeline = bench.pipeline()) {
      ProcessBuilder serve =
          Contender.hideseek(
              pipeline.groupFlags(),
              "serve",
              "--threads=1",
              "--command-property=session.timeout.ms=300000");
      serve.environment().put("JAVA_OPTS", "-XX:+UsePerfData -Xlog:gc:file=" + log);
      try (ChildProcess process = new ChildProcess(serve)) {
        Bench.fill(pipeline, Workload.COMPACT, false, bench.records / 3);
        pipeline.awaitDrained();
        for (int turn = 0; turn < 2 * bench.rounds; turn++) {
          int size = sizes.get(turn % 2);
          process.signal("STOP");
          Bench.fill(pipeline, Workload.COMPACT, false, size);
          process.signal("CONT");
          Wait.until("the work to start", () -> pipeline.lag() < size);
          long left = pipeline.lag();
          long start = System.nanoTime();
          pipeline.awaitDrained();
          rates.get(turn % 2).add(left * 1e9 / (System.nanoTime() - start));
          heaps.get(turn % 2).add(liveHeapMib(process, log));
          pipeline
              .describe(pipeline.topics().results())
              .partitions()
              .forEach(
                  partition ->
                      pipeline.deleteBefore(
                          pipeline.topics().results(), partition.partition(), -1));
        }
        Duration before = process.cpuTime();
        Thread.sleep(IDLE.toMillis());
        bench.targets.atMost(
            "idle: percent of a core",
            100.0 * process.cpuTime().minus(before).toNanos() / IDLE.toNanos(),
            2);
      }
      Bench.delete(pipeline, pipeline.topics().all());
    }
    Table table = new Table("backlog", "queries a second", "live heap after it, MiB");
    IntStream.range(0, 2)
        .forEach(i -> table.add(Samples.format(sizes.get(i)), rates.get(i), heaps.get(i)));
    table.print();
    bench.targets.atLeast(
        "ten times the backlog: times the rate",
        rates.get(1).median() / rates.get(0).median(),
        0.9);
    bench.targets.atMost(
        "ten times the backlog: times the heap",
        heaps.get(1).median() / heaps.get(0).median(),
        1.1);
  }

  private static int liveHeapMib(ChildProcess process, Path log) throws Exception {
    try (ChildProcess collect =
        new ChildProcess(
            new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                Long.toString(process.pid()),
                "GC.run"))) {
      collect.awaitExit();
    }
    return HEAP_AFTER_COLLECTION
        .matcher(Files.readString(log))
        .results()
        .map(found -> Integer.valueOf(found.group(1)))
        .reduce((earlier, later) -> later)
        .orElseThrow();
  }
}
