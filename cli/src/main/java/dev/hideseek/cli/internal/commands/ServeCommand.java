package dev.hideseek.cli.internal.commands;

import dev.hideseek.cli.internal.options.BaseCommand;
import dev.hideseek.cli.internal.options.KafkaOptions;
import dev.hideseek.cli.internal.options.PartitionsOption;
import dev.hideseek.cli.internal.options.Ranges;
import dev.hideseek.cli.internal.options.ServiceOptions;
import dev.hideseek.cli.internal.process.Exit;
import dev.hideseek.cli.internal.process.Lifetime;
import dev.hideseek.cli.internal.process.Terminal;
import dev.hideseek.cli.internal.service.Supervisor;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.consumer.internal.processor.Settings;
import dev.hideseek.consumer.internal.processor.Tally;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code hideseek serve}. */
@Command(
    name = "serve",
    header = "Run the processor against your Kafka.",
    footer = "  hideseek serve --bootstrap-server localhost:9092 --create-topics --instance-id a")
public final class ServeCommand extends BaseCommand {
  @Option(
      names = "--until-drained",
      order = 1,
      description =
          "End, with a summary, once the queries that are there at the start are answered.")
  private boolean untilDrained;

  @Option(names = "--create-topics", order = 2, description = "Create the topics that are missing.")
  private boolean createTopics;

  @Mixin private PartitionsOption partitions;

  @Option(
      names = "--replication-factor",
      paramLabel = "COUNT",
      order = 4,
      description = "For each new topic. Default: the broker's.")
  private @Nullable Integer replicationFactor;

  @Mixin private ServiceOptions service;
  @Mixin private KafkaOptions kafka;

  @Override
  protected LogLevel defaultLogLevel() {
    return LogLevel.INFO;
  }

  @Override
  protected int run() throws Exception {
    if (!untilDrained) {
      Lifetime.exitZeroOnSignal();
    }
    Settings settings = service.settings(kafka.connection(), kafka.topics(), null);
    try (Supervisor supervisor = new Supervisor(settings, service.http())) {
      Map<TopicPartition, Long> ends = prepare(settings);
      if (untilDrained) {
        long start = System.nanoTime();
        Tally work = supervisor.drain(ends);
        summarize(work, (System.nanoTime() - start) / 1e9);
      } else {
        supervisor.serve();
      }
    }
    return Exit.DONE;
  }

  /** Returns the present ends of the queries topic. */
  private Map<TopicPartition, Long> prepare(Settings settings) {
    try (Cluster cluster = new Cluster(settings.connection())) {
      if (createTopics) {
        Optional<Short> replicas =
            Optional.ofNullable(replicationFactor)
                .map(
                    count ->
                        (short) Ranges.within("--replication-factor", count, 1, Short.MAX_VALUE));
        cluster.create(settings.topics().all(), partitions.get(), replicas);
      }
      return untilDrained
          ? cluster.stableEnds(cluster.topic(settings.topics().queries()))
          : Map.of();
    }
  }

  private static void summarize(Tally work, double seconds) {
    if (!Lifetime.isEnding()) {
      Terminal.note(
          String.format(
              Locale.ROOT,
              "Drained: %s and %s in %.1f s (%,.0f a second)",
              Terminal.count(work.results(), "result", "results"),
              Terminal.count(work.deadLetters(), "dead letter", "dead letters"),
              seconds,
              work.outcomes() / seconds));
    }
  }
}
