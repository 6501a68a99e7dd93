package dev.hideseek.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hideseek.schemas.internal.EventWriter;
import dev.hideseek.testkit.BrokerProcesses;
import dev.hideseek.testkit.ChildProcess;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.testkit.Wait;
import dev.hideseek.tools.internal.load.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * What the benchmarks share: a broker in its own JVM, and the way to fill a topic and take a rate.
 */
final class Bench implements AutoCloseable {
  record Rate(double perSecond, double cpuMicros, double brokerCpuMicros) {}

  static final int PARTITIONS = 4;
  static final long SEED = 1;
  static final Duration WARMUP = Duration.ofSeconds(10);
  private static final Duration WINDOW = Duration.ofSeconds(5);
  private static final int KEYS = 1024;

  final int rounds;
  final int records;
  final Targets targets;
  private final Path folder;
  private @Nullable BrokerProcesses broker;

  Bench(int rounds, int records, Path parent, Targets targets) throws IOException {
    folder = Files.createTempDirectory(parent, "hideseek-benchmarks");
    this.rounds = rounds;
    this.records = records;
    this.targets = targets;
  }

  Pipeline pipeline() throws IOException {
    return new Pipeline(broker().address(), PARTITIONS);
  }

  Path folder() {
    return folder;
  }

  /** Deals the queries out in turn, so that a query's place tells its number. */
  static void fill(Pipeline pipeline, Workload workload, boolean keyed, int count) {
    try (Producer<byte[], byte[]> producer =
        pipeline.producer(
            Map.of("batch.size", 256 * 1024, "linger.ms", 50, "compression.type", "lz4"))) {
      for (int number = 0; number < count; number++) {
        byte[] key = keyed ? Integer.toString(number % KEYS).getBytes(UTF_8) : null;
        var unused =
            producer.send(
                new ProducerRecord<>(
                    pipeline.topics().queries(),
                    number % PARTITIONS,
                    key,
                    EventWriter.toBytes(workload.query(SEED, number))));
      }
    }
  }

  /** Takes the rate between two commits after the warm-up, and the processor time that it cost. */
  Rate measure(ChildProcess contender, Pipeline pipeline, long backlog) throws Exception {
    nextCommit(contender, pipeline, 0, backlog);
    Thread.sleep(WARMUP.toMillis());
    Mark first = nextCommit(contender, pipeline, pipeline.committed(), backlog);
    Thread.sleep(WINDOW.toMillis());
    Mark last = nextCommit(contender, pipeline, pipeline.committed(), backlog);
    double count = (double) (last.committed - first.committed);
    return new Rate(
        count * 1e9 / (last.nanos - first.nanos),
        last.cpu.minus(first.cpu).toNanos() / 1e3 / count,
        last.brokerCpu.minus(first.brokerCpu).toNanos() / 1e3 / count);
  }

  static void delete(Pipeline pipeline, List<String> topics) {
    Wait.forAnswer(pipeline.admin().deleteTopics(topics).all());
  }

  @Override
  public void close() throws IOException {
    if (broker != null) {
      broker.close();
    }
    Utils.delete(folder.toFile());
  }

  private Mark nextCommit(ChildProcess contender, Pipeline pipeline, long after, long backlog)
      throws IOException {
    ChildProcess node = broker().node(0);
    long deadline = System.nanoTime() + Wait.LIMIT.toNanos();
    while (System.nanoTime() < deadline) {
      Mark mark =
          new Mark(pipeline.committed(), System.nanoTime(), contender.cpuTime(), node.cpuTime());
      if (mark.committed >= backlog) {
        throw new IllegalStateException(
            "the backlog ran out before the rate was taken; raise --records");
      } else if (mark.committed > after) {
        return mark;
      }
      LockSupport.parkNanos(5_000_000);
    }
    throw new IllegalStateException("nothing was committed: " + contender.err());
  }

  private BrokerProcesses broker() throws IOException {
    if (broker == null) {
      broker = new BrokerProcesses(folder, 1, List.of("-Xms1g", "-Xmx1g"));
    }
    return broker;
  }

  private record Mark(long committed, long nanos, Duration cpu, Duration brokerCpu) {}
}
