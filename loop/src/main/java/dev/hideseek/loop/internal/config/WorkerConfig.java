package dev.hideseek.loop.internal.config;

import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.cluster.internal.ProducerBufferSizes;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The Kafka client properties of one worker.
 *
 * @param name the instance id, or a random one, followed by the thread's number
 * @param threads how many threads share the heap budget
 */
public record WorkerConfig(LoopConfig loop, String name, int threads) {
  /** How long a batch stays open under a backlog, if the brokers are near. */
  public static final int COMMIT_INTERVAL_MILLIS = 250;

  /** How long one partition's backlog is processed before the next partition's. */
  public static final int TURN_MILLIS = 200;

  /**
   * The session time-out and the transaction time-out. A killed process without an instance id
   * holds up its partitions and its readers for this long.
   */
  private static final int FAILOVER_MILLIS = 10_000;

  private static final int MIN_LINGER_MILLIS = COMMIT_INTERVAL_MILLIS / 2;
  private static final int MAX_LINGER_MILLIS = 2 * COMMIT_INTERVAL_MILLIS;

  /** Kafka's producer overestimates the size of a record by up to this many bytes. */
  private static final int SIZE_ESTIMATE_MARGIN = 32;

  public Map<String, Object> consumerConfig() {
    Map<String, Object> fixed = new HashMap<>();
    fixed.put("group.id", loop.group());
    fixed.put("client.id", clientId());
    // The worker resets offsets itself, so that it can report lost records.
    fixed.put("auto.offset.reset", "none");
    if (loop.instanceId() != null) {
      fixed.put("group.instance.id", name);
    }
    Map<String, Object> defaults = new HashMap<>();
    defaults.put("session.timeout.ms", FAILOVER_MILLIS);
    defaults.put("heartbeat.interval.ms", 1_000);
    // commitSync keeps retrying a partition that no longer exists, until this time-out.
    defaults.put("default.api.timeout.ms", maxBlockMillis());
    // Fetches are small, so that they cross a slow network in time. Also, the worker discards one
    // whenever a partition's turn ends.
    defaults.put("fetch.max.bytes", 1 << 20);
    // The wait is short, because a pending fetch delays the next partition's turn.
    defaults.put("fetch.max.wait.ms", TURN_MILLIS);
    return connection().clients().consumerConfig(defaults, fixed);
  }

  /**
   * {@code number} tells a worker's producers apart, and {@code writerOverrides} overrides all
   * else.
   */
  public Map<String, Object> producerConfig(
      int number, ProducerBufferSizes bufferSizes, Map<String, Object> writerOverrides) {
    Map<String, Object> fixed = new HashMap<>(bufferSizes.properties());
    fixed.putAll(writerOverrides);
    if (loop.repliesAreEnabled()) {
      // Many brokers create a topic when a producer asks for its metadata. So the producer should
      // soon forget a reply topic that may have been deleted. Kafka allows no less than this.
      fixed.put("metadata.max.idle.ms", 5_000);
    }
    fixed.put("client.id", clientId() + suffix(number));
    fixed.put("max.request.size", maxRecordBytes() + SIZE_ESTIMATE_MARGIN);
    Map<String, Object> defaults = new HashMap<>();
    defaults.put("transaction.timeout.ms", FAILOVER_MILLIS);
    defaults.put("linger.ms", lingerMillis(bufferSizes.partitions()));
    defaults.put("request.timeout.ms", requestTimeoutMillis());
    defaults.put("delivery.timeout.ms", deliveryTimeoutMillis());
    defaults.put("max.block.ms", maxBlockMillis());
    return connection().clients().producerConfig(defaults, fixed);
  }

  /** Returns the buffer sizes for a producer that writes to this many partitions. */
  public ProducerBufferSizes bufferSizes(int partitions, int topicMaxBytes) {
    return ProducerBufferSizes.fit(connection(), partitions, topicMaxBytes, heapShareBytes());
  }

  /**
   * The ids must not change between releases, or an upgraded process could not fence the old one.
   */
  public String transactionalId(int producerNumber) {
    return loop.group() + "-" + name + suffix(producerNumber);
  }

  /**
   * Returns a fifth of the thread's heap budget. One fifth each goes to a poll, the first
   * producer's buffer, the second producer's buffer, the compressors, and the objects of unsent
   * records.
   */
  public long heapShareBytes() {
    return loop.heapBudget() / 5 / threads;
  }

  /**
   * Returns the size of the largest record that the producers accept, whatever the topic allows.
   */
  public int maxRecordBytes() {
    long fitting = maxRecordBytesInBuffer();
    return (int)
        Math.min(fitting, connection().number("max.request.size", fitting) - SIZE_ESTIMATE_MARGIN);
  }

  /** Tells the user what to change so that the producers accept larger records. */
  public String adviceForLargerRecords() {
    long fitting = maxRecordBytesInBuffer();
    if (connection().number("max.request.size", fitting) < fitting) {
      return "raise max.request.size";
    }
    return connection().number("buffer.memory", 0) > 0
        ? "raise buffer.memory, which limits max.request.size"
        : "raise the heap size, which limits max.request.size";
  }

  private long maxRecordBytesInBuffer() {
    return Math.min(bufferSizes(1, Integer.MAX_VALUE).bufferBytes() / 2, 1 << 30);
  }

  /** Returns the connection for admin requests, which wait no longer than a producer does. */
  public Connection adminConnection() {
    return connection()
        .withTimeout(
            Collections.min(List.of(Duration.ofMillis(maxBlockMillis()), connection().timeout())));
  }

  public Duration transactionTimeout() {
    return Duration.ofMillis(connection().number("transaction.timeout.ms", FAILOVER_MILLIS));
  }

  /** Returns the time after which a batch's transaction, or one of its records, times out. */
  public Duration batchTimeout() {
    long delivery = connection().number("delivery.timeout.ms", deliveryTimeoutMillis());
    return Duration.ofMillis(Math.min(transactionTimeout().toMillis(), delivery));
  }

  /**
   * Returns "", "-b", "-c" and so on, and "-ba" after "-z". It has no digits, so that it cannot be
   * taken for the thread number of another instance id.
   */
  private static String suffix(int number) {
    StringBuilder letters = new StringBuilder();
    for (int rest = number; rest > 0; rest /= 26) {
      letters.insert(0, (char) ('a' + rest % 26));
    }
    return number == 0 ? "" : "-" + letters;
  }

  private int maxBlockMillis() {
    return requestTimeoutMillis() + 3_000;
  }

  private int requestTimeoutMillis() {
    return (int) connection().number("request.timeout.ms", 7_000);
  }

  /**
   * A worker flushes whenever it has caught up, so {@code linger.ms} delays no outcome. A shorter
   * linger leaves less to flush at the commit. With many partitions a longer one is cheaper,
   * because each partition then needs only one producer batch.
   */
  private long lingerMillis(int partitions) {
    int best = Math.min(Math.max(MIN_LINGER_MILLIS, partitions / 2), MAX_LINGER_MILLIS);
    // Kafka rejects a linger.ms that does not fit between the user's two time-outs.
    long room =
        connection().number("delivery.timeout.ms", deliveryTimeoutMillis())
            - requestTimeoutMillis();
    return Math.max(0, Math.min(best, room));
  }

  private int deliveryTimeoutMillis() {
    return requestTimeoutMillis()
        + 1_000
        + (int) connection().number("linger.ms", MAX_LINGER_MILLIS);
  }

  private String clientId() {
    return connection().property("client.id", "hideseek") + "-" + name;
  }

  private Connection connection() {
    return loop.connection();
  }
}
