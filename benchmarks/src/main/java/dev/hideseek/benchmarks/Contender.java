package dev.hideseek.benchmarks;

import dev.hideseek.benchmarks.peers.BareLoop;
import dev.hideseek.benchmarks.peers.EagerLoop;
import dev.hideseek.benchmarks.peers.StreamsJob;
import dev.hideseek.loop.internal.config.WorkerConfig;
import dev.hideseek.schemas.ValueFormat;
import dev.hideseek.testkit.ChildProcess;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.tools.internal.load.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A way to do the job, in a JVM of its own.
 *
 * @param program the main class of a peer, or the path of a hideseek launcher
 * @param properties Kafka properties as KEY=VALUE, laid over hideseek's tuned ones
 * @param flags for {@code hideseek serve}
 * @param serdeProperties what a Serde needs to write its queries and to read its results
 */
record Contender(
    Object program,
    int threads,
    List<String> jvmFlags,
    List<String> properties,
    List<String> flags,
    Map<String, String> serdeProperties) {
  static final Contender HIDESEEK = of(Path.of("./hideseek"));
  static final Contender BARE = of(BareLoop.class);
  static final Contender EAGER = of(EagerLoop.class);
  static final Contender EAGER_BY_LEADER = of(EagerLoop.ByLeader.class);
  static final Contender STREAMS =
      of(StreamsJob.class).with("commit.interval.ms=" + WorkerConfig.COMMIT_INTERVAL_MILLIS);

  private static final String REGISTRY_URL = "schema.registry.url";
  private static final String SMALL_HEAP = "-Xmx256m";

  static Contender of(Object program) {
    return new Contender(program, 1, List.of(), List.of(), List.of(), Map.of());
  }

  Contender with(String... more) {
    return new Contender(
        program, threads, jvmFlags, plus(properties, List.of(more)), flags, serdeProperties);
  }

  Contender withFlag(String flag) {
    return new Contender(
        program, threads, jvmFlags, properties, plus(flags, List.of(flag)), serdeProperties);
  }

  Contender withJvmFlags(List<String> more) {
    return new Contender(
        program, threads, plus(jvmFlags, more), properties, flags, serdeProperties);
  }

  /** Its queries and results are then in this format. */
  Contender withFormat(ValueFormat format, String registryUrl) {
    Map<String, String> serdes =
        Map.of(REGISTRY_URL, registryUrl, ValueFormat.PROPERTY, format.label());
    return new Contender(program, threads, jvmFlags, properties, flags, serdes)
        .with(REGISTRY_URL + "=" + registryUrl)
        .withFlag("--results-format=" + format.label());
  }

  Contender withTwoThreadsIn256Mib() {
    return new Contender(program, 2, jvmFlags, properties, flags, serdeProperties)
        .withJvmFlags(List.of(SMALL_HEAP));
  }

  ChildProcess start(Pipeline pipeline, Workload workload) throws IOException {
    if (program instanceof Class<?> peer) {
      List<String> job = new ArrayList<>(pipeline.topics().all());
      job.addAll(List.of(pipeline.group(), workload.name(), Integer.toString(threads)));
      job.add("bootstrap.servers=" + pipeline.properties().get("bootstrap.servers"));
      job.addAll(properties);
      // The same JVM flags as the start script gives hideseek.
      List<String> collector =
          jvmFlags.contains(SMALL_HEAP)
              ? List.of("-XX:+UseParallelGC")
              : List.of("-XX:+UseParallelGC", "-XX:MaxNewSize=256m");
      return ChildProcess.java(plus(collector, jvmFlags), peer, job);
    }
    ProcessBuilder serve = new ProcessBuilder(program.toString(), "serve", "--threads=" + threads);
    serve.command().addAll(pipeline.groupFlags());
    serve.command().addAll(flags);
    properties.forEach(property -> serve.command().add("--command-property=" + property));
    serve
        .environment()
        .merge("JAVA_OPTS", String.join(" ", jvmFlags), (given, ours) -> given + " " + ours);
    return new ChildProcess(serve);
  }

  private static List<String> plus(List<String> first, List<String> more) {
    return Stream.concat(first.stream(), more.stream()).toList();
  }
}
