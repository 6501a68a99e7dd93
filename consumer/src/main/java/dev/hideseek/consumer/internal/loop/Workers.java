package dev.hideseek.consumer.internal.loop;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Batching;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.cluster.internal.TopicCache;
import dev.hideseek.cluster.internal.Wording;
import dev.hideseek.cluster.internal.diagnosis.Diagnosis;
import dev.hideseek.consumer.Commit;
import dev.hideseek.consumer.Counts;
import dev.hideseek.consumer.Health;
import dev.hideseek.consumer.ProcessorException;
import dev.hideseek.consumer.internal.answer.Handler;
import dev.hideseek.consumer.internal.delivery.Output;
import dev.hideseek.consumer.internal.monitor.ClientMetrics;
import dev.hideseek.consumer.internal.monitor.Monitor;
import dev.hideseek.consumer.internal.monitor.QuotaPauses;
import dev.hideseek.consumer.internal.monitor.Watcher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The threads of one processor, from their start to their end. If a worker cannot go on, all stop:
 * there is no half-alive processor.
 */
public final class Workers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Workers.class);

  /** Has a name of its own, so that a program that reports the failure itself can turn it off. */
  private static final Logger FAILURE_LOG = LoggerFactory.getLogger(ProcessorException.class);

  /** How long the last commit may take. Closing the clients takes up to as long again. */
  private static final Duration GRACE = Duration.ofSeconds(4);

  private static final Duration REFRESH_PAUSE = Duration.ofSeconds(1);

  /**
   * The observers' client, and one for each worker. An admin client sends one request at a time, so
   * far from the brokers a shared one would let a worker time out behind the others.
   */
  private final List<Cluster> clusters = new ArrayList<>();

  private final Shared shared;
  private final ClientMetrics clientMetrics = new ClientMetrics();
  private final Set<Batching> warnedOf = ConcurrentHashMap.newKeySet();
  private final List<Thread> workers = new ArrayList<>();
  private final List<Thread> observers = new ArrayList<>();
  private final Thread closer = new Thread(this::closeWhenStopping, "hideseek-closer");
  private final AtomicReference<RuntimeException> failure = new AtomicReference<>();
  private final ProcessorException unreported =
      new ProcessorException("a thread ran out of memory; give the JVM more", null);

  /** Checks the topics and starts the threads, each with a handler of its own. */
  public Workers(Settings settings, Supplier<Handler> handlers, Consumer<Commit> listener) {
    List<ClientSettings> threads = Preflight.run(settings);
    Connection connection = threads.get(0).lookups();
    LongSupplier clock = System::nanoTime;
    Cluster cluster = open(connection);
    shared =
        new Shared(
            new TopicCache(cluster, settings.topics(), clock),
            new Monitor(clock),
            new CopyOnWriteArrayList<>(List.of(listener)),
            new CountDownLatch(1),
            clock);
    List<Worker> made = new ArrayList<>();
    try {
      shared.topics().refreshPipeline();
      threads.forEach(clients -> made.add(newWorker(clients, handlers.get())));
    } catch (RuntimeException | Error e) {
      made.forEach(Worker::close);
      clusters.forEach(Cluster::close);
      throw e;
    }
    made.forEach(
        worker -> workers.add(new Thread(() -> run(worker), "hideseek-worker-" + workers.size())));

    Diagnosis diagnosis =
        new Diagnosis(
            cluster,
            connection,
            settings.topics(),
            settings.group(),
            settings.isTransactional() ? Diagnosis.Mode.EXACTLY_ONCE : Diagnosis.Mode.AT_LEAST_ONCE,
            shared.topics()::refreshPipeline,
            clock);
    observe(
        "hideseek-watcher",
        new Watcher(diagnosis::look, diagnosis::untilNextFinding, shared.monitor(), clock)
            ::inspect);
    observe("hideseek-quotas", new QuotaPauses(clientMetrics::snapshot, LOG::warn)::inspect);
    observe(
        "hideseek-topics",
        () -> {
          shared.topics().refreshStale();
          return REFRESH_PAUSE;
        });
    Stream.of(workers, observers, List.of(closer)).flatMap(List::stream).forEach(Thread::start);
  }

  /** Waits until the threads have ended; tells whether they have, and throws what stopped them. */
  public boolean awaitEnd(Duration timeout) throws InterruptedException {
    MILLISECONDS.timedJoin(closer, MILLISECONDS.convert(timeout));
    boolean ended = !closer.isAlive();
    RuntimeException cause = failure.get();
    if (cause != null) {
      throw cause;
    }
    return ended;
  }

  public void addCommitListener(Consumer<Commit> listener) {
    shared.listeners().add(listener);
  }

  public Health health() {
    return shared.monitor().health(shared.isRunning());
  }

  public Counts counts() {
    return shared.monitor().counts();
  }

  public Map<MetricName, Double> clientMetrics() {
    return clientMetrics.snapshot();
  }

  @Override
  public void close() {
    shared.stopping().countDown();
    // A commit listener runs on a worker, which cannot wait for its own end.
    if (!workers.contains(Thread.currentThread())) {
      join(List.of(closer), GRACE.multipliedBy(2).plusSeconds(1));
    }
  }

  private Cluster open(Connection connection) {
    Cluster cluster = new Cluster(connection);
    clusters.add(cluster);
    return cluster;
  }

  private Worker newWorker(ClientSettings clients, Handler handler) {
    Settings settings = clients.settings();
    Cluster cluster = open(clients.lookups());
    Shared own = shared.through(cluster);
    BiFunction<Integer, Batching, Producer<byte[], byte[]>> newProducer =
        (id, batching) -> {
          if (batching.shortOfHeap() && warnedOf.add(batching)) {
            LOG.warn(
                "The heap is too small to compress for {} output partitions, so results are {}; {} {} MiB",
                batching.partitions(),
                batching.compression().equals("none") ? "not compressed" : "written slowly",
                Wording.choose("give the JVM", "set heapBudget() to"),
                (long) batching.partitions() * clients.threads());
          }
          Producer<byte[], byte[]> producer = clients.producer(id, batching);
          clientMetrics.add(producer.metrics());
          return producer;
        };
    Output output =
        settings.isTransactional()
            ? new TransactionalOutput(
                () -> TransactionalIds.usable(clients, cluster), newProducer, shared.nanoClock())
            : new PlainOutput(batching -> newProducer.apply(0, batching), shared.nanoClock());
    PollGuard guard = new PollGuard(clients.heapShare());
    Input input =
        new Input(
            () -> {
              var consumer = clients.consumer(guard);
              clientMetrics.add(consumer.metrics());
              return consumer;
            },
            guard,
            new QueriesTopic(
                settings.topics().queries(), cluster, own.topics(), guard::takeMetadataUpdate),
            new ResumePoints(cluster, settings.group()),
            shared.nanoClock());
    return new Worker(clients, input, handler, output, own);
  }

  private void run(Worker worker) {
    try (worker) {
      try {
        worker.run();
      } catch (Error error) {
        FailurePolicy.throwIfCodecIsMissing(error);
        throw error;
      }
    } catch (ProcessorException | ClusterException | ConfigException e) {
      fail(e, null);
    } catch (RuntimeException | Error e) {
      fail(new ProcessorException(Thread.currentThread().getName() + " died: " + e, e), e);
    } finally {
      // With the heap full, even the report above can fail. The others must still stop.
      if (shared.isRunning()) {
        failure.compareAndSet(null, unreported);
        shared.stopping().countDown();
      }
    }
  }

  /** {@code unexpected} is a fault that is worth its stack trace. */
  private void fail(RuntimeException cause, @Nullable Throwable unexpected) {
    // What goes wrong while stopping is only a commit that the next start does again.
    if (shared.isRunning() && failure.compareAndSet(null, cause)) {
      FAILURE_LOG.error(
          "The processor has stopped, and answers nothing until it is started again: {}",
          cause.getMessage(),
          unexpected);
    }
  }

  /** Repeats a task that returns its next pause. Whatever it throws, the workers go on. */
  private void observe(String name, Supplier<Duration> task) {
    observers.add(
        new Thread(
            () -> {
              while (shared.isRunning()) {
                try {
                  shared.pause(task.get());
                } catch (RuntimeException | Error e) {
                  // The workers meet the same trouble, if it matters, and report it.
                  LockSupport.parkNanos(REFRESH_PAUSE.toNanos());
                }
              }
            },
            name));
  }

  private void closeWhenStopping() {
    try {
      shared.stopping().await();
    } catch (InterruptedException e) {
      shared.stopping().countDown();
    }
    observers.forEach(Thread::interrupt);
    if (!join(workers, GRACE)) {
      workers.forEach(Thread::interrupt);
      join(workers, GRACE);
    }
    clusters.forEach(Cluster::close);
  }

  private static boolean join(List<Thread> threads, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    try {
      for (Thread thread : threads) {
        NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return threads.stream().noneMatch(Thread::isAlive);
  }
}
