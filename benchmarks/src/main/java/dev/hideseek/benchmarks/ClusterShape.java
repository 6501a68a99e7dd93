package dev.hideseek.benchmarks;

import dev.hideseek.testkit.BrokerProcesses;
import dev.hideseek.testkit.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.FeatureUpdate;
import org.apache.kafka.clients.admin.UpdateFeaturesOptions;
import picocli.CommandLine.Option;

/** The brokers that a run races on: one, or a replicated cluster as users run it. */
final class ClusterShape {
  /** What a local broker has tuned, and a replicated cluster leaves at Kafka's defaults. */
  private static final List<String> TUNED =
      List.of(
          "socket.send.buffer.bytes",
          "socket.receive.buffer.bytes",
          "broker.session.timeout.ms",
          "broker.heartbeat.interval.ms");

  /**
   * Brokers that share a few cores are limited by the CPU until their code is compiled and their
   * heap is mapped. These flags bring them to the state of a long-running broker within minutes.
   */
  private static final List<String> QUICK_WARM_UP =
      List.of(
          "-XX:+AlwaysPreTouch", "-XX:+UseTransparentHugePages", "-XX:CompileThresholdScaling=0.2");

  @Option(
      names = "--brokers",
      description =
          "With 3 or more, results have three replicas, and two must take each write. Default: 1.")
  private int brokers = 1;

  @Option(
      names = "--broker-setting",
      paramLabel = "KEY=VALUE",
      description = "Such as add.partitions.to.txn.retry.backoff.ms=2.")
  private Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--old-transactions",
      description = "Run the transaction protocol of Kafka 3, transaction.version 1.")
  private boolean oldTransactions;

  boolean isReplicated() {
    return brokers > 1;
  }

  int brokers() {
    return brokers;
  }

  /** On a replicated cluster every broker leads two. */
  int resultPartitions() {
    return isReplicated() ? 2 * brokers : Bench.PARTITIONS;
  }

  BrokerProcesses start(Path folder) throws IOException {
    List<String> jvmFlags = new ArrayList<>(List.of("-Xms1g", "-Xmx1g"));
    if (isReplicated()) {
      jvmFlags.addAll(QUICK_WARM_UP);
    }
    BrokerProcesses started = new BrokerProcesses(folder, brokers, jvmFlags, this::adjust);
    if (oldTransactions) {
      useOldTransactions(started.address());
    }
    return started;
  }

  @Override
  public String toString() {
    return (isReplicated() ? brokers + " brokers" : "one broker")
        + (oldTransactions ? ", transaction.version 1" : "")
        + (settings.isEmpty() ? "" : " " + settings);
  }

  private void adjust(Properties node) {
    if (isReplicated()) {
      TUNED.forEach(node::remove);
      node.put("offsets.topic.num.partitions", Integer.toString(brokers));
      node.put("transaction.state.log.num.partitions", Integer.toString(brokers));
    }
    node.putAll(settings);
  }

  /** A broker learns of this before it learns of any topic that is created later. */
  private static void useOldTransactions(String address) {
    FeatureUpdate old = new FeatureUpdate((short) 1, FeatureUpdate.UpgradeType.SAFE_DOWNGRADE);
    try (Admin admin = Admin.create(Map.<String, Object>of("bootstrap.servers", address))) {
      Wait.forAnswer(
          admin
              .updateFeatures(Map.of("transaction.version", old), new UpdateFeaturesOptions())
              .all());
    }
  }
}
