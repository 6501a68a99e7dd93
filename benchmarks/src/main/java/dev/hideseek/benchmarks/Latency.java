package dev.hideseek.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hideseek.testkit.ChildProcess;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.tools.internal.load.Workload;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Latency at a steady rate, as {@code hideseek load} measures it; and how fast that tool can go.
 */
final class Latency {
  private Latency() {}

  static void run(Bench bench) throws Exception {
    Map<Contender, Percentiles> found = new EnumMap<>(Contender.class);
    for (int round = 0; round < bench.rounds; round++) {
      for (Contender contender :
          List.of(
              Contender.HIDESEEK,
              Contender.STREAMS_AT_ITS_DEFAULT_100_MS,
              Contender.STREAMS_AT_10_MS)) {
        // At this low rate, the JVMs take twice as long to compile their hot paths.
        JsonNode millis = load(bench, contender, 5_000, 20).get("latencyMillis");
        Percentiles percentiles =
            found.computeIfAbsent(
                contender, first -> new Percentiles(new Samples(), new Samples()));
        percentiles.p50.add(millis.get("p50").asDouble());
        percentiles.p99.add(millis.get("p99").asDouble());
        System.err.println(contender + ": " + millis);
      }
    }
    Table table = new Table("at 5,000 a second", "p50 ms", "p99 ms");
    found.forEach(
        (contender, percentiles) -> table.add(contender, percentiles.p50, percentiles.p99));
    table.print();
    Percentiles ours = requireNonNull(found.get(Contender.HIDESEEK));
    Percentiles streams = requireNonNull(found.get(Contender.STREAMS_AT_ITS_DEFAULT_100_MS));
    bench.targets.atMost("p50: times streams", ours.p50.median() / streams.p50.median(), 0.5);
    bench.targets.atMost("p99: times streams", ours.p99.median() / streams.p99.median(), 0.5);
  }

  static void generator(Bench bench) throws Exception {
    Samples alone = new Samples();
    Samples underLoad = new Samples();
    try (Pipeline filled = bench.pipeline()) {
      Bench.fill(filled, Workload.SHORT, false, bench.records);
      for (int round = 0; round < bench.rounds; round++) {
        try (Pipeline pipeline = filled.withSameQueries()) {
          try (ChildProcess process = Contender.HIDESEEK.start(pipeline, Workload.SHORT)) {
            alone.add(bench.measure(process, pipeline, bench.records).perSecond());
          }
          Bench.delete(pipeline, List.of(pipeline.topics().results()));
        }
        underLoad.add(load(bench, Contender.HIDESEEK, -1, 10).get("throughput").asDouble());
      }
      Bench.delete(filled, filled.topics().all());
    }
    Table table = new Table("short, keyless", "queries a second");
    table.add("one processor thread on a backlog", alone);
    table.add("sent, answered and checked by `load`", underLoad);
    table.print();
    bench.targets.atLeast(
        "`load` with no limit: times one processor thread",
        underLoad.median() / alone.median(),
        0.5);
  }

  private static JsonNode load(Bench bench, Contender contender, int rate, int warmupSeconds)
      throws Exception {
    try (Pipeline pipeline = bench.pipeline();
        ChildProcess process = contender.start(pipeline, Workload.SHORT)) {
      pipeline.send("{\"n\":5,\"k\":17,\"variant\":\"standard\",\"pathFormat\":\"full\"}");
      pipeline.awaitDrained();
      try (ChildProcess load =
          new ChildProcess(
              Contender.hideseek(
                  pipeline.topicFlags(),
                  "load",
                  "--throughput=" + rate,
                  "--duration=" + 2 * warmupSeconds + "s",
                  "--warmup=" + warmupSeconds + "s",
                  "--json=-"))) {
        if (load.awaitExit() != 0) {
          throw new IllegalStateException(
              contender + " failed the load test: " + load.err() + process.err());
        }
        process.kill();
        Bench.delete(pipeline, pipeline.topics().all());
        return new ObjectMapper().readTree(load.out());
      }
    }
  }

  private record Percentiles(Samples p50, Samples p99) {}
}
