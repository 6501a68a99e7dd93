package dev.hideseek.broker;

import dev.hideseek.broker.internal.LocalBroker;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.schemas.Topics;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A real Kafka broker in this JVM, on loopback, with the three topics.
 *
 * <pre>{@code
 * try (LocalKafka kafka = LocalKafka.start();
 *     Processor processor = Processor.builder(kafka.properties()).start()) {
 *   ...
 * }
 * }</pre>
 *
 * <p>It takes a few seconds to start, so let the tests of a class share one.
 */
public final class LocalKafka implements Closeable {
  private final LocalBroker broker;

  private LocalKafka(LocalBroker broker) {
    this.broker = broker;
  }

  /** Starts a broker on a free port and in a temporary folder, with {@link Topics#DEFAULT}. */
  public static LocalKafka start() throws IOException {
    return builder().start();
  }

  /** Returns a builder, for another port, folder or topics. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the broker's address, as {@code HOST:PORT}. */
  public String bootstrapServers() {
    return broker.address();
  }

  /** Returns the properties with which any Kafka client reaches this broker. */
  public Map<String, Object> properties() {
    return Map.of("bootstrap.servers", bootstrapServers());
  }

  /** Stops the broker, and deletes its folder if that is temporary. */
  @Override
  public void close() throws IOException {
    broker.close();
  }

  /** The settings of a local broker. */
  public static final class Builder {
    private int port;
    private @Nullable Path dataDir;
    private Topics topics = Topics.DEFAULT;
    private int partitions = 4;

    private Builder() {}

    /** Sets the port. The default, 0, is any free one. */
    public Builder port(int port) {
      this.port = port;
      return this;
    }

    /** Keeps topics and offsets in this folder. The default, null, is a temporary one. */
    public Builder dataDir(@Nullable Path dataDir) {
      this.dataDir = dataDir;
      return this;
    }

    /** Names the three topics. The default is {@link Topics#DEFAULT}. */
    public Builder topics(Topics topics) {
      this.topics = topics;
      return this;
    }

    /** Sets the partitions of each topic that is created. The default is 4. */
    public Builder partitions(int partitions) {
      this.partitions = partitions;
      return this;
    }

    /**
     * Starts the broker, and returns once the topics can be used.
     *
     * @throws IOException if the port or the folder cannot be used
     */
    public LocalKafka start() throws IOException {
      LocalKafka kafka = new LocalKafka(new LocalBroker(port, dataDir));
      try (Cluster cluster =
          new Cluster(new Connection(kafka.properties(), Connection.DEFAULT_TIMEOUT))) {
        // The queries topic comes last, so whoever sees it can use all three.
        cluster.create(
            List.of(topics.deadLetters(), topics.results(), topics.queries()),
            partitions,
            Optional.empty());
        return kafka;
      } catch (RuntimeException e) {
        kafka.close();
        throw e;
      }
    }
  }
}
