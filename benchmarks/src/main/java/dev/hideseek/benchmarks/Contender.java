package dev.hideseek.benchmarks;

import dev.hideseek.benchmarks.peers.BareLoop;
import dev.hideseek.benchmarks.peers.StreamsJob;
import dev.hideseek.consumer.internal.loop.ClientSettings;
import dev.hideseek.testkit.ChildProcess;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.tools.internal.load.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Those that do the job, each with one thread, exactly once, in a JVM of its own. */
enum Contender {
  HIDESEEK,
  BARE,
  STREAMS,

  STREAMS_AT_ITS_DEFAULT_100_MS,
  STREAMS_AT_10_MS;

  /** Those of the start script. */
  private static final List<String> JVM_FLAGS =
      List.of("-XX:+UseParallelGC", "-XX:MaxNewSize=128m");

  static ProcessBuilder hideseek(List<String> flags, String... command) {
    return new ProcessBuilder(
        Stream.of(List.of("./hideseek"), List.of(command), flags).flatMap(List::stream).toList());
  }

  ChildProcess start(Pipeline pipeline, Workload workload) throws IOException {
    List<String> job =
        new ArrayList<>(
            List.of(
                String.valueOf(pipeline.properties().get("bootstrap.servers")),
                pipeline.group(),
                workload.name()));
    job.addAll(pipeline.topics().all());
    return switch (this) {
      case HIDESEEK -> new ChildProcess(hideseek(pipeline.groupFlags(), "serve", "--threads", "1"));
      case BARE -> ChildProcess.java(JVM_FLAGS, BareLoop.class, job);
      case STREAMS -> streams(ClientSettings.TRANSACTION_MILLIS, job);

      case STREAMS_AT_ITS_DEFAULT_100_MS -> streams(100, job);
      case STREAMS_AT_10_MS -> streams(10, job);
    };
  }

  private static ChildProcess streams(int commitMillis, List<String> job) throws IOException {
    return ChildProcess.java(
        Stream.concat(JVM_FLAGS.stream(), Stream.of("-Dcommit.interval.ms=" + commitMillis))
            .toList(),
        StreamsJob.class,
        job);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
