package dev.hideseek.loop.internal.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.Clock;
import dev.hideseek.loop.CommittedBatch;
import dev.hideseek.loop.Handler;
import dev.hideseek.loop.LoopCounts;
import dev.hideseek.loop.LoopException;
import dev.hideseek.loop.LoopHealth;
import dev.hideseek.loop.internal.config.LoopConfig;
import dev.hideseek.loop.internal.monitor.RateLimitedWarning;
import dev.hideseek.loop.internal.worker.FailurePolicy;
import dev.hideseek.loop.internal.worker.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a loop's workers and background tasks on threads, and stops them. If one worker cannot go
 * on, all of them stop, so that a loop is never half alive.
 */
public final class LoopThreads implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LoopThreads.class);

  /** A program that reports the failure itself can turn this logger off. */
  private static final Logger FAILURE_LOG = LoggerFactory.getLogger(LoopException.class);

  /** How long the last commit may take. Closing the clients may take as long again. */
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(4);

  private final LoopComponents components;
  private final CountDownLatch stopping = new CountDownLatch(1);
  private final List<Thread> workerThreads = new ArrayList<>();
  private final List<Thread> backgroundThreads = new ArrayList<>();
  private final Thread closer = new Thread(this::closeWhenStopping, "hideseek-closer");
  private final AtomicReference<RuntimeException> failure = new AtomicReference<>();

  /** This is created in advance, because a full heap may have no room for it. */
  private final LoopException outOfMemory =
      new LoopException("a thread ran out of memory; give the JVM more", null);

  /** Checks the topics and starts the threads, each with a handler of its own. */
  public LoopThreads(
      LoopConfig config, Supplier<? extends Handler> handlers, Consumer<CommittedBatch> listener) {
    components =
        new LoopComponents(StartupChecks.run(config), handlers, Platform.REAL, this::isRunning);
    components.addCommitListener(listener);
    for (Worker worker : components.workers()) {
      workerThreads.add(new Thread(() -> run(worker), "hideseek-worker-" + workerThreads.size()));
    }
    components
        .backgroundTasks()
        .forEach(
            (name, task) ->
                backgroundThreads.add(new Thread(() -> repeat(task), "hideseek-" + name)));
    Stream.of(workerThreads, backgroundThreads, List.of(closer))
        .flatMap(List::stream)
        .forEach(Thread::start);
  }

  /** Waits for the threads to end, and tells whether they have. It throws what stopped them. */
  public boolean await(Duration timeout) throws InterruptedException {
    MILLISECONDS.timedJoin(closer, MILLISECONDS.convert(timeout));
    boolean ended = !closer.isAlive();
    RuntimeException cause = failure.get();
    if (cause != null) {
      // Java 17's launcher for source files fails on an exception that leaves main() with the stack
      // of another thread. The exception's cause keeps the worker's stack.
      cause.fillInStackTrace();
      throw cause;
    }
    return ended;
  }

  public void addCommitListener(Consumer<CommittedBatch> listener) {
    components.addCommitListener(listener);
  }

  public LoopHealth health() {
    return components.monitor().health(isRunning());
  }

  public LoopCounts counts() {
    return components.monitor().counts();
  }

  public Map<MetricName, Double> clientMetrics() {
    return components.clientMetrics().snapshot();
  }

  @Override
  public void close() {
    stopping.countDown();
    // Handlers and commit listeners run on a worker's thread, which cannot wait for its own end.
    if (!workerThreads.contains(Thread.currentThread())) {
      join(List.of(closer), STOP_TIMEOUT.multipliedBy(2).plusSeconds(1));
    }
  }

  private boolean isRunning() {
    return stopping.getCount() > 0;
  }

  /** Waits for this long, or until the loop stops. */
  private void pause(Duration time) {
    try {
      boolean unused = stopping.await(time.toNanos(), NANOSECONDS);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private void run(Worker worker) {
    try (worker) {
      try {
        while (isRunning()) {
          pause(worker.step());
        }
        worker.commitBeforeClosing();
      } catch (Error error) {
        FailurePolicy.throwIfCodecIsMissing(error);
        throw error;
      }
    } catch (RuntimeException | Error e) {
      recordFailure(e);
    } finally {
      // With a full heap, even recordFailure can fail. The other threads must still stop.
      if (isRunning()) {
        failure.compareAndSet(null, outOfMemory);
        stopping.countDown();
      }
    }
  }

  private void recordFailure(Throwable thrown) {
    // The consumer wraps whatever our rebalance listener throws.
    Throwable error = requireNonNullElse(Causes.find(thrown, LoopException.class), thrown);
    if (!isRunning()
        && (error instanceof KafkaException || Causes.include(error, InterruptedException.class))) {
      // Closing interrupted a handler or the last commit. The next start repeats that work.
      return;
    }
    boolean isKafkaError = error instanceof ClusterException || error instanceof ConfigException;
    RuntimeException cause =
        (isKafkaError || error instanceof LoopException)
            ? (RuntimeException) error
            : new LoopException(Thread.currentThread().getName() + " died: " + error, error);
    if (failure.compareAndSet(null, cause)) {
      FAILURE_LOG.error(
          "The loop has stopped, and processes nothing until it is started again: {}",
          cause.getMessage(),
          isKafkaError ? null : cause.getCause());
    } else if (!Objects.equals(cause.getMessage(), requireNonNull(failure.get()).getMessage())) {
      LOG.warn("Another thread failed too: {}", cause.getMessage());
    }
  }

  /** Whatever a background task throws, the workers go on. */
  private void repeat(Supplier<Duration> task) {
    RateLimitedWarning warning = new RateLimitedWarning(LOG, Clock.SYSTEM);
    while (isRunning()) {
      try {
        pause(task.get());
      } catch (RuntimeException | Error e) {
        if (isRunning()) {
          warning.warn(Thread.currentThread().getName() + " failed, and tries again: " + e);
          Clock.SYSTEM.pause(LoopComponents.TASK_INTERVAL.toNanos());
        }
      }
    }
  }

  private void closeWhenStopping() {
    try {
      stopping.await();
    } catch (InterruptedException e) {
      stopping.countDown();
    }
    backgroundThreads.forEach(Thread::interrupt);
    if (!join(workerThreads, STOP_TIMEOUT)) {
      workerThreads.forEach(Thread::interrupt);
      join(workerThreads, STOP_TIMEOUT);
    }
    components.close();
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
