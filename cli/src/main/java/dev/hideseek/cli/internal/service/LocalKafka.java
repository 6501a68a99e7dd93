package dev.hideseek.cli.internal.service;

import dev.hideseek.broker.internal.LocalBroker;
import dev.hideseek.cli.internal.Lifetime;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.consumer.internal.processor.Settings;
import dev.hideseek.consumer.internal.processor.Workers;
import dev.hideseek.producer.HideseekClient;
import dev.hideseek.schemas.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A local broker with the three topics, which lives as long as the command. */
public final class LocalKafka {
  private LocalKafka() {}

  /** Port 0 is any free one, and no folder is a temporary one. */
  public static Connection start(
      int port, @Nullable Path dataDir, Topics topics, int partitions, Duration timeout)
      throws Exception {
    LocalBroker broker = Lifetime.start(() -> new LocalBroker(port, dataDir));
    Connection connection = new Connection(Map.of("bootstrap.servers", broker.address()), timeout);
    try (Cluster cluster = new Cluster(connection)) {
      // The queries topic comes last, so whoever sees it can use all three.
      cluster.create(
          List.of(topics.deadLetters(), topics.results(), topics.queries()),
          partitions,
          Optional.empty());
    }
    return connection;
  }

  /** A processor in this JVM, which also lives as long as the command. */
  public static final class Processing {
    private final Settings settings;
    private final Workers workers;

    public Processing(Settings settings) {
      this.settings = settings;
      workers = Lifetime.own(new Workers(settings, (tally, nanos) -> {}));
    }

    public HideseekClient client() {
      Connection connection = settings.connection();
      return HideseekClient.builder(Map.of("bootstrap.servers", connection.address()))
          .topics(settings.topics())
          .timeout(connection.timeout())
          .connect();
    }

    /** Throws what stopped the processor, which explains a missing answer better than a timeout. */
    public void throwAnyFailure() throws InterruptedException {
      workers.awaitEnd(Duration.ZERO);
    }
  }
}
