package dev.hideseek.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.internal.EventWriter;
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
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The time from a query's schedule to its committed result, and what that costs. */
final class Latency {
  private static final String HIDESEEK = "hideseek";
  private static final String EARLIER = "the earlier release";
  private static final int RATE = 5_000;
  private static final Duration TURN = Duration.ofSeconds(4);

  /** At this rate, the commit's code takes a minute to be compiled. */
  private static final Duration HALF_THE_WARMUP = Duration.ofSeconds(30);

  /** Streams is best at 2 ms where cores are free, and at 10 ms where they are busy. */
  private static final Map<String, Contender> STREAMS =
      new TreeMap<>(
          Map.of(
              "Streams, a commit every 2 ms",
              Contender.STREAMS.with("commit.interval.ms=2", "poll.ms=1"),
              "Streams, a commit every 10 ms",
              Contender.STREAMS.with("commit.interval.ms=10", "poll.ms=5")));

  private Latency() {}

  /** {@code earlier} is the launcher of another release, to run beside this one. */
  static void run(Bench bench, @Nullable Path earlier) throws Exception {
    Figures p50 = new Figures();
    Figures p99 = new Figures();
    Figures cpu = new Figures();
    try (Race race = new Race(bench, Workload.COMPACT)) {
      race.enter(HIDESEEK, Contender.HIDESEEK);
      for (var setting : STREAMS.entrySet()) {
        race.enter(setting.getKey(), setting.getValue());
      }
      if (earlier != null) {
        race.enter(EARLIER, Contender.of(earlier));
      }
      for (int half = 0; half < 2; half++) {
        race.entrants().values().forEach(entrant -> load(entrant, HALF_THE_WARMUP));
      }
      for (int round = 0; round < bench.rounds; round++) {
        for (var entrant : race.inOrderOf(round)) {
          ChildProcess process = entrant.getValue().process;
          Duration before = process.cpuTime().plus(bench.brokerCpuTime());
          LoadReport.Latency millis = load(entrant.getValue(), TURN).latencyMillis();
          Duration used = process.cpuTime().plus(bench.brokerCpuTime()).minus(before);
          p50.add(entrant.getKey(), millis.p50());
          p99.add(entrant.getKey(), millis.p99());
          cpu.add(entrant.getKey(), (double) used.toNanos() / TURN.toNanos());
        }
      }
      bench.targets.atMost(
          "idle: percent of a core",
          idlePercent(requireNonNull(race.entrants().get(HIDESEEK)).process, bench.rounds),
          2);
    }
    p50.print("at 5,000 a second", "p50 ms");
    p99.print("at 5,000 a second", "p99 ms");
    cpu.print("at 5,000 a second", "cores, with the broker's");
    bench.targets.atMost("p50: times Streams", againstTheBestStreams(p50), 0.55);
    bench.targets.atMost("p99: times Streams", againstTheBestStreams(p99), 0.7);
    if (earlier != null) {
      bench.targets.atMost("CPU: times " + EARLIER, cpu.ratio(HIDESEEK, EARLIER), 2);
    }
  }

  /** How long a small query waits while its thread has a backlog of longest paths elsewhere. */
  static void besideABacklog(Bench bench) throws IOException {
    Samples seconds = new Samples();
    try (Pipeline pipeline = bench.pipeline();
        ChildProcess process = Contender.HIDESEEK.start(pipeline, Workload.LONG)) {
      String queries = pipeline.topics().queries();
      pipeline.send(
          Collections.nCopies(
              5_000,
              new ProducerRecord<>(queries, 0, null, EventWriter.toBytes(Query.of(100_000, 0)))));
      Wait.until("the backlog to be started on", () -> pipeline.committed() > 0);
      try (Producer<byte[], byte[]> producer = pipeline.producer(Map.of("linger.ms", 0))) {
        do {
          long start = System.nanoTime();
          RecordMetadata place =
              Wait.forAnswer(
                  producer.send(
                      new ProducerRecord<>(
                          queries, 1, null, EventWriter.toBytes(Query.of(5, 17)))));
          Wait.until("the small query", () -> isCommitted(pipeline, place));
          seconds.add((System.nanoTime() - start) / 1e9);
        } while (pipeline.lag() > 0);
      }
      process.kill();
      Bench.deleteTopics(pipeline);
    }
    Table table = new Table("beside 5,000 longest paths", "seconds");
    table.add("a small query waits", seconds);
    table.print();
    bench.targets.atMost("longest wait beside a backlog, in seconds", seconds.max(), 1);
  }

  private static Samples againstTheBestStreams(Figures millis) {
    return Collections.max(
        STREAMS.keySet().stream().map(name -> millis.ratio(HIDESEEK, name)).toList(),
        Comparator.comparingDouble(Samples::median));
  }

  private static boolean isCommitted(Pipeline pipeline, RecordMetadata place) {
    OffsetAndMetadata next =
        Wait.forAnswer(
                pipeline
                    .admin()
                    .listConsumerGroupOffsets(pipeline.group())
                    .partitionsToOffsetAndMetadata())
            .get(new TopicPartition(place.topic(), place.partition()));
    return next != null && next.offset() > place.offset();
  }

  private static LoadReport load(Entrant entrant, Duration duration) {
    Pipeline pipeline = entrant.pipeline;
    Connection connection =
        new Connection(
            Map.of("bootstrap.servers", pipeline.properties().get("bootstrap.servers")),
            Wait.LIMIT);
    LoadPlan plan =
        LoadPlan.constantRate(Workload.COMPACT, RATE, duration).withWarmup(Duration.ofSeconds(1));
    LoadReport report = new LoadTest(connection, pipeline.topics(), plan).run();
    if (report.verdict().equals(LoadReport.FAULT)) {
      throw new IllegalStateException(report.findings() + entrant.process.err());
    }
    return report;
  }

  private static Samples idlePercent(ChildProcess process, int rounds) throws InterruptedException {
    Samples percent = new Samples();
    for (int round = 0; round < rounds; round++) {
      Duration before = process.cpuTime();
      Thread.sleep(TURN.toMillis());
      percent.add(100.0 * process.cpuTime().minus(before).toNanos() / TURN.toNanos());
    }
    return percent;
  }
}
