package dev.hideseek.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.hideseek.schemas.Result;
import dev.hideseek.schemas.ResultSerde;
import dev.hideseek.schemas.Source;
import dev.hideseek.testkit.ChildProcess;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.testkit.Wait;
import dev.hideseek.tools.internal.audit.AnswerChecker;
import dev.hideseek.tools.internal.load.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** Each contender drains the same backlog, in turns. */
final class Throughput {
  private static final int SAMPLE = 500;

  /** A long result is some 500 times the size of a small one. */
  private static final int SMALL_PER_LONG = 60;

  private final Bench bench;
  private final Pattern only;
  private final Table table =
      new Table("workload", "contender", "queries a second", "CPU µs each", "broker CPU µs each");
  private final Map<String, Map<Contender, Double>> medians = new LinkedHashMap<>();

  Throughput(Bench bench, Pattern only) {
    this.bench = bench;
    this.only = only;
  }

  void run(@Nullable Path chart) throws Exception {
    for (Workload workload : List.of(Workload.COMPACT, Workload.SHORT)) {
      for (boolean keyed : List.of(false, true)) {
        Map<Contender, Double> rates =
            race(
                workload,
                keyed,
                bench.records,
                Contender.HIDESEEK,
                Contender.BARE,
                Contender.STREAMS);
        compare(workload, keyed, rates, 2, Contender.STREAMS);
        compare(workload, keyed, rates, 0.7, Contender.BARE);
      }
    }
    Map<Contender, Double> rates =
        race(
            Workload.LONG,
            false,
            bench.records / SMALL_PER_LONG,
            Contender.HIDESEEK,
            Contender.BARE,
            Contender.STREAMS);
    compare(Workload.LONG, false, rates, 1.5, Contender.STREAMS);
    compare(Workload.LONG, false, rates, 0.9, Contender.BARE);
    table.print();
    if (chart != null) {
      Files.writeString(chart, BarChart.render(medians));
    }
  }

  private Map<Contender, Double> race(
      Workload workload, boolean keyed, int backlog, Contender... all) throws Exception {
    String name = name(workload, keyed);
    Map<Contender, List<Bench.Rate>> rates = new EnumMap<>(Contender.class);
    Stream.of(all)
        .filter(contender -> only.matcher(name + " " + contender).find())
        .forEach(contender -> rates.put(contender, new ArrayList<>()));
    Map<Contender, Double> median = new EnumMap<>(Contender.class);
    if (rates.isEmpty()) {
      return median;
    }
    try (Pipeline filled = bench.pipeline()) {
      Bench.fill(filled, workload, keyed, backlog);
      for (int round = 0; round < bench.rounds; round++) {
        for (var turn : rates.entrySet()) {
          try (Pipeline pipeline = filled.withSameQueries()) {
            Bench.Rate rate;
            try (ChildProcess process = turn.getKey().start(pipeline, workload)) {
              rate = bench.measure(process, pipeline, backlog);
            }
            checkSample(pipeline, workload, turn.getKey());
            Bench.delete(pipeline, List.of(pipeline.topics().results()));
            System.err.println(name + " " + turn.getKey() + ": " + rate);
            turn.getValue().add(rate);
          }
        }
      }
      Bench.delete(filled, filled.topics().all());
    }
    rates.forEach(
        (contender, taken) -> {
          Samples perSecond = samples(taken, Bench.Rate::perSecond);
          table.add(
              name,
              contender,
              perSecond,
              Samples.format(samples(taken, Bench.Rate::cpuMicros).median()),
              Samples.format(samples(taken, Bench.Rate::brokerCpuMicros).median()));
          median.put(contender, perSecond.median());
        });
    medians.put(name, median);
    return median;
  }

  private static void checkSample(Pipeline pipeline, Workload workload, Contender contender) {
    AnswerChecker checker = new AnswerChecker();
    Deserializer<Result> json = new ResultSerde().deserializer();
    AtomicInteger checked = new AtomicInteger();
    try (Consumer<byte[], byte[]> reader = pipeline.reader(pipeline.topics().results())) {
      Wait.until(
          "a sample of results",
          () -> {
            for (ConsumerRecord<byte[], byte[]> record : reader.poll(Duration.ofMillis(100))) {
              Result result = json.deserialize(record.topic(), record.value());
              Source source = requireNonNull(result.source());
              String fault =
                  checker.fault(
                      workload.query(
                          Bench.SEED, source.offset() * Bench.PARTITIONS + source.partition()),
                      result);
              if (fault != null) {
                throw new IllegalStateException(contender + " gave a wrong result: " + fault);
              }
              checked.incrementAndGet();
            }
            return checked.get() >= SAMPLE;
          });
    }
  }

  private void compare(
      Workload workload,
      boolean keyed,
      Map<Contender, Double> rates,
      double target,
      Contender... peers) {
    Double ours = rates.get(Contender.HIDESEEK);
    if (ours != null) {
      rates.entrySet().stream()
          .filter(rate -> List.of(peers).contains(rate.getKey()))
          .max(Map.Entry.comparingByValue())
          .ifPresent(
              fastest ->
                  bench.targets.atLeast(
                      name(workload, keyed) + ": times " + fastest.getKey(),
                      ours / fastest.getValue(),
                      target));
    }
  }

  private static Samples samples(List<Bench.Rate> rates, ToDoubleFunction<Bench.Rate> figure) {
    Samples samples = new Samples();
    rates.stream().mapToDouble(figure).forEach(samples::add);
    return samples;
  }

  private static String name(Workload workload, boolean keyed) {
    return workload + (keyed ? ", keyed" : ", keyless");
  }
}
