package dev.hideseek.loop.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Clock;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.cluster.internal.ProducerBufferSizes;
import dev.hideseek.cluster.internal.diagnosis.Diagnosis;
import dev.hideseek.loop.CommittedBatch;
import dev.hideseek.loop.Handler;
import dev.hideseek.loop.internal.config.LoopConfig;
import dev.hideseek.loop.internal.config.WorkerConfig;
import dev.hideseek.loop.internal.input.InputReader;
import dev.hideseek.loop.internal.input.InputTopic;
import dev.hideseek.loop.internal.input.PollSizeLimiter;
import dev.hideseek.loop.internal.input.StartPositions;
import dev.hideseek.loop.internal.monitor.ClientMetrics;
import dev.hideseek.loop.internal.monitor.HealthMonitor;
import dev.hideseek.loop.internal.monitor.PipelineWatcher;
import dev.hideseek.loop.internal.monitor.ThrottleWatcher;
import dev.hideseek.loop.internal.monitor.WorkerReporter;
import dev.hideseek.loop.internal.topics.TopicMetadataCache;
import dev.hideseek.loop.internal.worker.Worker;
import dev.hideseek.loop.internal.writer.AtLeastOnceWriter;
import dev.hideseek.loop.internal.writer.PerLeaderBuffer;
import dev.hideseek.loop.internal.writer.RecordWriter;
import dev.hideseek.loop.internal.writer.TransactionalIds;
import dev.hideseek.loop.internal.writer.TransactionalWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates a loop's workers and background tasks, and connects them. It starts no thread: {@link
 * LoopThreads} runs the components, and so does the simulation in the tests.
 */
public final class LoopComponents implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LoopComponents.class);
  static final Duration TASK_INTERVAL = Duration.ofSeconds(1);

  private final Platform platform;
  private final Clock clock;
  private final BooleanSupplier running;
  private final HealthMonitor monitor;
  private final ClientMetrics clientMetrics = new ClientMetrics();
  private final List<Consumer<CommittedBatch>> listeners = new CopyOnWriteArrayList<>();
  private final Set<ProducerBufferSizes> heapWarningsGiven = ConcurrentHashMap.newKeySet();
  private final List<Worker> workers = new ArrayList<>();
  private final Map<String, Supplier<Duration>> backgroundTasks = new LinkedHashMap<>();

  /**
   * One admin client for the background tasks, and one for each worker. An admin client sends one
   * request at a time, so far from the brokers a shared one would make the workers time out.
   */
  private final List<Cluster> clusters = new ArrayList<>();

  /** Creates a worker, with a handler of its own, for each of the configs. */
  public LoopComponents(
      List<WorkerConfig> configs,
      Supplier<? extends Handler> handlers,
      Platform platform,
      BooleanSupplier running) {
    this.platform = platform;
    this.running = running;
    clock = platform.clock();
    monitor = new HealthMonitor(clock);
    LoopConfig loop = configs.get(0).loop();
    Cluster cluster = connect(configs.get(0).adminConnection());
    TopicMetadataCache topics = new TopicMetadataCache(cluster, loop.topics(), clock);
    try {
      topics.refreshPipelineTopics();
      for (WorkerConfig config : configs) {
        Handler handler = requireNonNull(handlers.get(), "the supplier of handlers returned null");
        workers.add(newWorker(config, handler, topics));
      }
    } catch (RuntimeException | Error e) {
      workers.forEach(Worker::close);
      close();
      throw e;
    }
    Diagnosis.Mode mode = Diagnosis.Mode.valueOf(loop.guarantee().name());
    Diagnosis diagnosis =
        new Diagnosis(
            cluster, loop.topics(), loop.group(), mode, topics::refreshPipelineTopics, clock);
    backgroundTasks.put(
        "watcher",
        new PipelineWatcher(diagnosis::check, diagnosis::untilNextFinding, monitor, clock)
            ::inspect);
    backgroundTasks.put("quotas", new ThrottleWatcher(clientMetrics::snapshot, LOG::warn)::inspect);
    backgroundTasks.put("topics", () -> refreshTopics(topics));
    backgroundTasks.put("handlers", this::checkHandlers);
  }

  public List<Worker> workers() {
    return workers;
  }

  /** Returns the tasks to repeat beside the workers, by name. Each returns its next pause. */
  public Map<String, Supplier<Duration>> backgroundTasks() {
    return backgroundTasks;
  }

  public HealthMonitor monitor() {
    return monitor;
  }

  ClientMetrics clientMetrics() {
    return clientMetrics;
  }

  public void addCommitListener(Consumer<CommittedBatch> listener) {
    listeners.add(listener);
  }

  /** Closes the admin clients. Each worker is closed by the thread that ran it. */
  @Override
  public void close() {
    clusters.forEach(Cluster::close);
  }

  private Duration refreshTopics(TopicMetadataCache topics) {
    try {
      topics.refreshStale();
      workers.forEach(Worker::abortIfReplyTopicDeleted);
    } catch (ClusterException outage) {
      // The watcher gets the same error, and reports it.
    }
    return TASK_INTERVAL;
  }

  /** The interval limits how late a worker notices that its handler has become slow. */
  private Duration checkHandlers() {
    workers.forEach(Worker::checkForSlowHandler);
    return TASK_INTERVAL.dividedBy(4);
  }

  private Cluster connect(Connection connection) {
    Cluster cluster =
        new Cluster(
            connection,
            platform.admin(connection),
            properties -> platform.consumer(connection, properties, new ByteArrayDeserializer()),
            clock);
    clusters.add(cluster);
    return cluster;
  }

  private Worker newWorker(WorkerConfig config, Handler handler, TopicMetadataCache shared) {
    Cluster cluster = connect(config.adminConnection());
    TopicMetadataCache topics = shared.withClient(cluster);
    RecordWriter.ProducerFactory producers =
        (number, bufferSizes, fixed) -> newProducer(config, number, bufferSizes, fixed);
    RecordWriter writer =
        switch (config.loop().guarantee()) {
          case EXACTLY_ONCE ->
              new TransactionalWriter(
                  producers,
                  new TransactionalIds(config, cluster, clock),
                  new PerLeaderBuffer(cluster, topics),
                  clock);
          case AT_LEAST_ONCE -> new AtLeastOnceWriter(producers, clock);
        };
    PollSizeLimiter limiter = new PollSizeLimiter(config.heapShareBytes());
    InputReader input =
        new InputReader(
            () -> {
              var consumer =
                  platform.consumer(config.loop().connection(), config.consumerConfig(), limiter);
              clientMetrics.add(consumer.metrics());
              return consumer;
            },
            limiter,
            new InputTopic(cluster, topics, limiter::takeMetadataUpdate),
            new StartPositions(cluster, topics, config.loop(), clock),
            clock);
    WorkerReporter reporter = new WorkerReporter(config.name(), monitor, listeners, running, clock);
    return new Worker(config, topics, input, handler, writer, reporter, clock);
  }

  private Producer<byte[], byte[]> newProducer(
      WorkerConfig config, int number, ProducerBufferSizes bufferSizes, Map<String, Object> fixed) {
    Connection connection = config.loop().connection();
    if (bufferSizes.shortOfHeap() && heapWarningsGiven.add(bufferSizes)) {
      LOG.warn(
          "The heap is too small to compress for {} output partitions, so records are {}; {} {} MiB",
          bufferSizes.partitions(),
          bufferSizes.compression().equals("none") ? "not compressed" : "written slowly",
          connection.messageStyle().choose("give the JVM", "set heapBudget() to"),
          (long) bufferSizes.partitions() * config.threads());
    }
    Producer<byte[], byte[]> producer =
        platform.producer(connection, config.producerConfig(number, bufferSizes, fixed));
    clientMetrics.add(producer.metrics());
    return producer;
  }
}
