package dev.hideseek.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.sun.management.ThreadMXBean;
import dev.hideseek.consumer.Search;
import dev.hideseek.consumer.internal.solver.RouteFinder;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Variant;
import dev.hideseek.tools.internal.load.Workload;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the JMH benchmarks and compares them. */
final class Micro {
  private final Map<String, Double> nanos = new HashMap<>();

  private Micro() {}

  static void run(Targets targets) throws RunnerException {
    Micro micro = new Micro();
    micro.measure();
    targets.atLeast(
        "JMH, compact: pruned against bfs", micro.ratio("bfs compact", "pruned compact"), 5_000);
    targets.atLeast(
        "JMH, compact: bfs against fresh arrays",
        micro.ratio("freshArrays compact", "bfs compact"),
        3);
    micro.compareSearches("count-ways", 2_000, targets);
    micro.compareSearches("moving-target", 200, targets);
    micro.compareSearches("slowest-chase", 50, targets);
    for (Search search : Search.values()) {
      targets.atMost(
          "bytes that 1,000 searches allocate: " + search, (double) allocatedBy(search), 0);
    }
    for (Workload workload : List.of(Workload.SHORT, Workload.COMPACT, Workload.LONG)) {
      targets.atLeast(
          "JMH, " + workload + ": record to bytes against databind",
          micro.ratio("databind " + workload, "hideseek " + workload),
          workload == Workload.LONG ? 10 : 2);
    }
  }

  /** An exact count: JMH's own bookkeeping adds a byte or so to each slow search. */
  private static long allocatedBy(Search search) {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    RouteFinder solver = RouteFinder.of(search);
    Query[] queries = new Query[1_000];
    Arrays.setAll(queries, number -> Workload.FAMILY.query(Bench.SEED, number));
    // The first moving target makes the workspace for that variant.
    solver.solve(5, 17, Variant.MOVING_TARGET);
    solver.solve(5, 17, Variant.COUNT_WAYS);
    long before = threads.getCurrentThreadAllocatedBytes();
    for (Query query : queries) {
      solver.solve(query.n(), query.k(), query.variant());
    }
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  private void measure() throws RunnerException {
    Table table = new Table("JMH", "ns each", "bytes allocated");
    for (RunResult result :
        new Runner(
                new OptionsBuilder()
                    .mode(Mode.AverageTime)
                    .timeUnit(NANOSECONDS)
                    .forks(1)
                    .jvmArgs("-XX:+UseParallelGC", "-XX:MaxNewSize=256m")
                    .warmupIterations(3)
                    .warmupTime(TimeValue.seconds(1))
                    .measurementIterations(3)
                    .measurementTime(TimeValue.seconds(2))
                    .addProfiler(GCProfiler.class)
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT)
                    .build())
            .run()) {
      String name =
          result.getPrimaryResult().getLabel()
              + " "
              + result.getParams().getParam("workload").toLowerCase(Locale.ROOT);
      double allocated =
          requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm")).getScore();
      nanos.put(name, result.getPrimaryResult().getScore());

      table.add(
          name,
          Samples.format(result.getPrimaryResult().getScore()),
          Samples.format(Math.floor(allocated)));
    }
    table.print();
  }

  private void compareSearches(String workload, double target, Targets targets) {
    targets.atLeast(
        "JMH, " + workload + ": pruned against bfs",
        ratio("bfs " + workload, "pruned " + workload),
        target);
  }

  private double ratio(String slow, String fast) {
    return requireNonNull(nanos.get(slow)) / requireNonNull(nanos.get(fast));
  }
}
