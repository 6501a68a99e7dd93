package dev.hideseek.benchmarks.peers;

import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.consumer.Search;
import dev.hideseek.consumer.internal.loop.ClientSettings;
import dev.hideseek.consumer.internal.loop.Settings;
import dev.hideseek.schemas.Topics;
import dev.hideseek.tools.internal.load.Workload;
import java.util.Map;

/** What a peer is told on its command line, and hideseek's tuned client settings. */
record Job(String address, String group, Workload workload, Topics topics) {
  /**
   * Frameworks pay for each poll, so they get more records in one than our heap bound allows us.
   */
  static final int FRAMEWORK_POLL = 10_000;

  static Job of(String[] args) {
    return new Job(
        args[0], args[1], Workload.valueOf(args[2]), new Topics(args[3], args[4], args[5]));
  }

  Map<String, Object> consumerConfig() {
    Map<String, Object> config = clients().consumerConfig();
    config.put("auto.offset.reset", "earliest");
    return config;
  }

  Map<String, Object> producerConfig() {
    return clients().producerConfig(0, clients().batching(5, 1 << 20));
  }

  Connection connection() {
    return new Connection(Map.of("bootstrap.servers", address), Connection.DEFAULT_TIMEOUT);
  }

  private ClientSettings clients() {
    return new ClientSettings(
        new Settings(connection(), topics, group, 1, Search.PRUNED, null, null, null), "peer", 1);
  }
}
