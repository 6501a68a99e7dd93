package dev.hideseek.benchmarks;

import dev.hideseek.testkit.BrokerProcesses;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.testkit.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** What the benchmarks share: a broker in its own JVM, the rounds, and the targets. */
final class Bench implements AutoCloseable {
  static final int PARTITIONS = 4;
  static final long SEED = 1;

  final int rounds;
  final Targets targets;
  private final Path folder;
  private @Nullable BrokerProcesses broker;

  Bench(int rounds, Path parent, Targets targets) throws IOException {
    folder = Files.createTempDirectory(parent, "hideseek-benchmarks");
    this.rounds = rounds;
    this.targets = targets;
  }

  Pipeline pipeline() throws IOException {
    return new Pipeline(broker().address(), PARTITIONS);
  }

  Duration brokerCpuTime() throws IOException {
    return broker().node(0).cpuTime();
  }

  static void deleteTopics(Pipeline pipeline) {
    Wait.forAnswer(pipeline.admin().deleteTopics(pipeline.topics().all()).all());
  }

  @Override
  public void close() throws IOException {
    if (broker != null) {
      broker.close();
    }
    Utils.delete(folder.toFile());
  }

  private BrokerProcesses broker() throws IOException {
    if (broker == null) {
      broker = new BrokerProcesses(folder, 1, List.of("-Xms1g", "-Xmx1g"));
    }
    return broker;
  }
}
