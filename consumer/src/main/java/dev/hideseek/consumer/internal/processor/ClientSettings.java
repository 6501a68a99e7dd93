package dev.hideseek.consumer.internal.processor;

import dev.hideseek.cluster.internal.Clients;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.schemas.internal.Limits;
import java.util.HashMap;
import java.util.Map;

/**
 * The Kafka settings of one thread's two clients.
 *
 * @param name the instance id, given or random, and the thread's number
 * @param threads how many threads share the heap
 */
public record ClientSettings(Settings settings, String name, int threads) {
  /**
   * Under a backlog. A commit takes some 15 ms, so longer gains little, and readers wait for each.
   */
  public static final int TRANSACTION_MILLIS = 250;

  /** How long a killed process without an instance id holds up its partitions and its readers. */
  private static final int TAKEOVER_MILLIS = 10_000;

  public Map<String, Object> consumer() {
    Map<String, Object> fixed = new HashMap<>();
    fixed.put("group.id", settings.group());
    fixed.put("client.id", clientId());
    // The inbox resets by itself, so that it can warn of lost queries.
    fixed.put("auto.offset.reset", "none");
    // However well they compress, all threads' polls fit a quarter of the heap.
    fixed.put(
        "max.poll.records",
        settings
            .connection()
            .clients()
            .recordsPerPoll(Limits.VALUE_BYTES + 2 * Limits.KEY_AND_HEADER_BYTES, 4 * threads));
    if (settings.instanceId() != null) {
      fixed.put("group.instance.id", name);
    }
    return settings
        .connection()
        .clients()
        .consumerConfig(
            Map.of("session.timeout.ms", TAKEOVER_MILLIS, "heartbeat.interval.ms", 1_000), fixed);
  }

  /**
   * Batches stay well under the topics' limit, because a refused batch must be split and resent.
   */
  public Map<String, Object> producer(int topicLimit) {
    Connection connection = settings.connection();
    int request = (int) connection.number("request.timeout.ms", 7_000);
    return connection
        .clients()
        .producerConfig(
            Map.of(
                "transaction.timeout.ms",
                TAKEOVER_MILLIS,
                "request.timeout.ms",
                request,
                "delivery.timeout.ms",
                request + 1_000 + (int) connection.number("linger.ms", 0),
                "max.block.ms",
                request + 3_000),
            Map.of(
                "transactional.id",
                settings.group() + "-" + name,
                "client.id",
                clientId(),
                "buffer.memory",
                bufferBytes(),
                "max.request.size",
                largestRecord() + 1024,
                "batch.size",
                (int)
                    Math.min(
                        connection.number("batch.size", Clients.BATCH_BYTES), topicLimit / 2)));
  }

  /**
   * Returns the size of the largest record that the producer can take, whatever the topic allows.
   */
  int largestRecord() {
    return (int) Math.min(bufferBytes() / 2, 1 << 30);
  }

  private long bufferBytes() {
    long share = Math.min(Runtime.getRuntime().maxMemory() / 8 / threads, 32 << 20);
    return Math.max(settings.connection().number("buffer.memory", share), 4 << 20);
  }

  private String clientId() {
    return settings.connection().property("client.id", "hideseek") + "-" + name;
  }
}
