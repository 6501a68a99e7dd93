package dev.hideseek.loop.internal.monitor;

import dev.hideseek.cluster.internal.LogText;
import dev.hideseek.loop.CommittedBatch;
import dev.hideseek.loop.LoopException;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes what happens to one worker on to the health monitor, the log and the commit listeners. */
public final class WorkerReporter {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerReporter.class);

  private record Summary(
      long outcomes, long lostRecords, Duration duration, @Nullable Duration oldestRecordAge)
      implements CommittedBatch {}

  private final String worker;
  private final HealthMonitor monitor;
  private final List<Consumer<CommittedBatch>> listeners;
  private final BooleanSupplier running;
  private final RateLimitedWarning failureWarning;
  private final RateLimitedWarning slowHandlerWarning;

  public WorkerReporter(
      String worker,
      HealthMonitor monitor,
      List<Consumer<CommittedBatch>> listeners,
      BooleanSupplier running,
      LongSupplier nanoClock) {
    this.worker = worker;
    this.monitor = monitor;
    this.listeners = listeners;
    this.running = running;
    failureWarning = new RateLimitedWarning(LOG, nanoClock);
    slowHandlerWarning = new RateLimitedWarning(LOG, nanoClock);
  }

  public void onCommit(Counters counters, Duration duration, @Nullable Duration oldestRecordAge) {
    monitor.onCommit(counters);
    CommittedBatch batch =
        new Summary(
            counters.published() + counters.deadLetters(),
            counters.lostRecords(),
            duration,
            oldestRecordAge);
    try {
      listeners.forEach(listener -> listener.accept(batch));
    } catch (RuntimeException e) {
      throw new LoopException("the commit listener threw " + e, e);
    }
  }

  public void onHealthy() {
    monitor.onSuccess(worker);
  }

  /** Closing the loop interrupts the worker, so an error after that is not reported. */
  public void onFailure(String cause, boolean aborted) {
    if (running.getAsBoolean()) {
      monitor.onFailure(worker, cause, aborted);
      failureWarning.warn("Starting again from the committed offsets: " + cause);
    }
  }

  /** A retry with no reason is an ordinary short wait, and is not reported. */
  public void onRetry(ConsumerRecord<?, ?> record, @Nullable String reason) {
    if (reason != null) {
      String cause = LogText.excerpt(reason, 2_000);
      monitor.onFailure(worker, cause, /* aborted= */ false);
      failureWarning.warn(
          record.topic()
              + "-"
              + record.partition()
              + " waits at offset "
              + record.offset()
              + ": "
              + cause);
    }
  }

  public void onSlowHandler(String problem) {
    monitor.onSlowHandler(worker, problem);
    slowHandlerWarning.warn("slow-handler: " + problem);
  }
}
