package dev.hideseek.consumer.internal.processor;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.TopicFacts;
import dev.hideseek.consumer.ProcessorException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.config.ConfigException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The threads of one processor. If one cannot go on, all stop: there is no half-alive processor.
 */
public final class Workers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Workers.class);

  /** How long the last commit may take. Closing the clients takes up to 3 seconds more. */
  private static final Duration GRACE = Duration.ofSeconds(4);

  private final Cluster cluster;
  private final List<Worker> workers = new ArrayList<>();
  private final List<Thread> threads = new ArrayList<>();
  private final CountDownLatch ending = new CountDownLatch(1);
  private final AtomicReference<RuntimeException> failure = new AtomicReference<>();
  private final Tally totals = new Tally();

  /** Checks the topics and starts the threads. */
  public Workers(Settings settings, TransactionListener listener) {
    cluster = new Cluster(settings.connection());
    try {
      TopicFacts queries = Preflight.check(settings, cluster);
      int count =
          settings.threads() > 0
              ? settings.threads()
              : Math.min(Runtime.getRuntime().availableProcessors(), queries.partitions());
      String instance =
          requireNonNullElse(settings.instanceId(), UUID.randomUUID().toString().substring(0, 13));
      for (int i = 0; i < count; i++) {
        Worker worker =
            new Worker(
                new ClientSettings(settings, instance + "-" + i, count),
                cluster,
                (tally, commitNanos) -> {
                  synchronized (totals) {
                    totals.add(tally);
                  }
                  listener.ended(tally, commitNanos);
                });
        workers.add(worker);
        threads.add(new Thread(() -> run(worker), "hideseek-worker-" + i));
      }
      LOG.info(
          "Answering {} on {} at {}: dead letters {}, group {}, instance {}, threads {}, solver {}",
          queries.name(),
          settings.topics().results(),
          settings.connection().address(),
          settings.topics().deadLetters(),
          settings.group(),
          instance,
          count,
          settings.search());
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
    threads.forEach(Thread::start);
  }

  /** Waits for a stop or a failure; tells whether there was a stop, and throws a failure. */
  public boolean awaitEnd(Duration timeout) throws InterruptedException {
    boolean ended = ending.await(timeout.toMillis(), MILLISECONDS);
    RuntimeException cause = failure.get();
    if (cause != null) {
      throw cause;
    }
    return ended;
  }

  public boolean isAlive() {
    return ending.getCount() > 0;
  }

  /** Returns the longest time for which a thread has met failures and committed nothing. */
  public Duration timeFailing() {
    return Collections.max(workers.stream().map(Worker::timeFailing).toList());
  }

  public Tally totals() {
    Tally copy = new Tally();
    synchronized (totals) {
      copy.add(totals);
    }
    return copy;
  }

  public List<Metric> clientMetrics() {
    return workers.stream().flatMap(worker -> worker.clientMetrics().stream()).toList();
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

  private void run(Worker worker) {
    try {
      worker.run();
    } catch (ProcessorException | ClusterException | ConfigException e) {
      fail(e);
    } catch (RuntimeException | Error e) {
      fail(new ProcessorException(Thread.currentThread().getName() + " died: " + e, e));
    }
  }

  private void fail(RuntimeException cause) {
    // What goes wrong while stopping is only a commit that the next start does again.
    if (isAlive() && failure.compareAndSet(null, cause)) {
      stop();
      cluster.close();
    }
  }

  private void stop() {
    ending.countDown();
    workers.forEach(Worker::stop);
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
