package dev.hideseek.loop.internal.worker;

import dev.hideseek.cluster.internal.LogText;
import dev.hideseek.loop.Handler;
import dev.hideseek.loop.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Calls the user's {@link Handler}, and protects the loop from it. Whatever the handler throws
 * becomes a {@link HandlerFailure} that names the record, and another thread can see if a call
 * takes too long.
 */
final class GuardedHandler {
  /** Is no {@code KafkaException}, so the worker never mistakes it for a reason to retry. */
  static final class HandlerFailure extends RuntimeException {
    HandlerFailure(@Nullable ConsumerRecord<?, ?> record, String what, @Nullable Throwable cause) {
      super("the handler " + what + (record == null ? "" : " for " + place(record)), cause);
    }

    HandlerFailure(@Nullable ConsumerRecord<?, ?> record, Throwable thrown) {
      this(record, "threw " + LogText.excerpt(thrown.toString(), 1_000), thrown);
    }
  }

  private final Handler handler;
  private final Duration transactionTimeout;

  // The worker sets these for every record with lazySet, which is cheaper than a volatile write.
  private final AtomicReference<@Nullable ConsumerRecord<?, ?>> current = new AtomicReference<>();
  private final AtomicLong startedAt = new AtomicLong();

  GuardedHandler(Handler handler, Duration transactionTimeout) {
    this.handler = handler;
    this.transactionTimeout = transactionTimeout;
  }

  Outcome handle(ConsumerRecord<byte[], byte[]> record, long startedAtNanos) {
    startedAt.lazySet(startedAtNanos);
    current.lazySet(record);
    Outcome outcome;
    try {
      outcome = handler.handle(record);
    } catch (Exception | Error e) {
      throw new HandlerFailure(record, e);
    } finally {
      current.lazySet(null);
    }
    return requireOutcome(outcome, record);
  }

  void beforePolledRecords() {
    try {
      handler.beforePolledRecords();
    } catch (Exception | Error e) {
      throw new HandlerFailure(null, e);
    }
  }

  void prepareForRetry(List<ConsumerRecord<byte[], byte[]>> records) {
    try {
      handler.prepareForRetry(records);
    } catch (Exception | Error e) {
      throw new HandlerFailure(records.get(0), e);
    }
  }

  Outcome.DeadLetter onUndeliverable(ConsumerRecord<byte[], byte[]> record, String reason) {
    Outcome.DeadLetter outcome;
    try {
      outcome = handler.onUndeliverable(record, reason);
    } catch (Exception | Error e) {
      throw new HandlerFailure(record, e);
    }
    return requireOutcome(outcome, record);
  }

  /** Returns null unless the current call has outlasted the time-out. Any thread may call this. */
  @Nullable String describeSlowCall(long now) {
    ConsumerRecord<?, ?> record = current.get();
    Duration elapsed = Duration.ofNanos(now - startedAt.get());
    if (record == null || elapsed.compareTo(transactionTimeout) < 0) {
      return null;
    }
    return "the handler is too slow: it has spent "
        + elapsed.toMillis()
        + " ms on "
        + place(record)
        + ", and transaction.timeout.ms is "
        + transactionTimeout.toMillis()
        + ". Make the handler faster, let it return Outcome.retry() instead of waiting, or raise"
        + " that property";
  }

  private static <T> T requireOutcome(@Nullable T outcome, ConsumerRecord<?, ?> record) {
    if (outcome == null) {
      throw new HandlerFailure(record, "returned null", null);
    }
    return outcome;
  }

  private static String place(ConsumerRecord<?, ?> record) {
    return "the record at topic "
        + record.topic()
        + ", partition "
        + record.partition()
        + ", offset "
        + record.offset();
  }
}
