package dev.hideseek.consumer.internal.loop;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.consumer.Commit;
import dev.hideseek.consumer.Counts;
import dev.hideseek.consumer.Health;
import dev.hideseek.consumer.ProcessorException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The threads of one processor. If one cannot go on, all stop: there is no half-alive processor.
 */
public final class Workers implements AutoCloseable {

  /** Has a name of its own, so that a program that reports the failure itself can turn it off. */
  private static final Logger FAILURE_LOG = LoggerFactory.getLogger(ProcessorException.class);

  /** How long the last commit may take. Closing the clients takes up to 4 seconds more. */
  private static final Duration GRACE = Duration.ofSeconds(4);

  /** Bounds a running thread's questions to the cluster, as it does its other requests. */
  private static final Duration LOOKUP_TIMEOUT = Duration.ofSeconds(7);

  private final Cluster cluster;
  private final Watcher watcher;
  private final Totals totals;
  private final ClientMetrics clientMetrics = new ClientMetrics();
  private final List<Worker> workers = new ArrayList<>();
  private final List<Thread> threads = new ArrayList<>();
  private final CountDownLatch ending = new CountDownLatch(1);
  private final AtomicReference<RuntimeException> failure = new AtomicReference<>();

  private final ProcessorException unreported =
      new ProcessorException("a thread ran out of memory; give the JVM more", null);

  /** Checks the topics and starts the threads. */
  public Workers(Settings settings, Consumer<Commit> listener) {
    List<ClientSettings> clients = Preflight.run(settings);
    totals = new Totals(listener);
    cluster = new Cluster(settings.connectionWithin(LOOKUP_TIMEOUT));
    watcher = new Watcher(settings);
    try {
      for (ClientSettings ofThread : clients) {
        Worker worker = new Worker(ofThread, cluster, totals, clientMetrics);
        addThread("hideseek-worker-" + workers.size(), worker::run);
        workers.add(worker);
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
    addThread("hideseek-watcher", watcher::run);
    threads.forEach(Thread::start);
  }

  /** Waits for a stop or a failure; tells whether there was a stop, and throws a failure. */
  public boolean awaitEnd(Duration timeout) throws InterruptedException {
    boolean ended = ending.await(MILLISECONDS.convert(timeout), MILLISECONDS);
    RuntimeException cause = failure.get();
    if (cause != null) {
      throw cause;
    }
    return ended;
  }

  public Health health() {
    Recovery.Trouble longest =
        workers.stream()
            .map(Worker::trouble)
            .filter(Objects::nonNull)
            .min(Comparator.comparingLong(Recovery.Trouble::sinceNanos))
            .orElse(null);
    return HealthReport.of(isAlive(), watcher.sight(), longest);
  }

  public Counts counts() {
    return totals.snapshot();
  }

  public Map<MetricName, Double> clientMetrics() {
    return clientMetrics.snapshot();
  }

  @Override
  public void close() {
    stop();
    if (!join()) {
      threads.forEach(Thread::interrupt);
      join();
    }
    cluster.close();
  }

  private boolean isAlive() {
    return ending.getCount() > 0;
  }

  private void addThread(String name, Runnable work) {
    threads.add(new Thread(() -> run(work), name));
  }

  private void run(Runnable work) {
    try {
      work.run();
    } catch (ProcessorException | ClusterException | ConfigException e) {
      fail(e, null);
    } catch (RuntimeException | Error e) {
      fail(new ProcessorException(Thread.currentThread().getName() + " died: " + e, e), e);
    } finally {
      // With the heap full, even the report above can fail. The others must still stop.
      if (isAlive() && failure.compareAndSet(null, unreported)) {
        stop();
      }
    }
  }

  /** {@code unexpected} is a fault that is worth its stack trace. */
  private void fail(RuntimeException cause, @Nullable Throwable unexpected) {
    // What goes wrong while stopping is only a commit that the next start does again.
    if (isAlive() && failure.compareAndSet(null, cause)) {
      FAILURE_LOG.error(
          "The processor has stopped, and answers nothing until it is started again: {}",
          cause.getMessage(),
          unexpected);
      stop();
      cluster.close();
    }
  }

  private void stop() {
    ending.countDown();
    workers.forEach(Worker::stop);
    watcher.close();
  }

  private boolean join() {
    long deadline = System.nanoTime() + GRACE.toNanos();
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
