package dev.hideseek.consumer.internal.loop;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.TopicCache;
import dev.hideseek.consumer.Commit;
import dev.hideseek.consumer.ProcessorException;
import dev.hideseek.consumer.internal.delivery.Transaction;
import dev.hideseek.consumer.internal.monitor.Monitor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * What the threads of one processor have in common. Safe across threads.
 *
 * @param listeners hear of each commit, on the thread that made it
 * @param stopping opens when the threads are to end
 */
record Shared(
    TopicCache topics,
    Monitor monitor,
    List<Consumer<Commit>> listeners,
    CountDownLatch stopping,
    LongSupplier nanoClock) {
  private record Committed(long outcomes, Duration duration, @Nullable Duration oldestQueryAge)
      implements Commit {}

  Shared through(Cluster cluster) {
    return new Shared(topics.through(cluster), monitor, listeners, stopping, nanoClock);
  }

  long now() {
    return nanoClock.getAsLong();
  }

  boolean isRunning() {
    return stopping.getCount() > 0;
  }

  /** Waits this long, or until the processor stops. */
  void pause(Duration time) {
    try {
      boolean unused = stopping.await(time.toNanos(), NANOSECONDS);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  /** Counts a commit, and tells the listeners. */
  void committed(Transaction done, Duration took) {
    monitor.committed(done.tally());
    Commit commit = new Committed(done.records(), took, done.oldestQueryAge());
    try {
      listeners.forEach(listener -> listener.accept(commit));
    } catch (RuntimeException e) {
      throw new ProcessorException("the commit listener threw " + e, e);
    }
  }
}
