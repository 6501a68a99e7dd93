package dev.hideseek.tools.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.hideseek.schemas.internal.EventWriter;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Sends on a fixed schedule, whatever comes back, so that a stall cannot hide by slowing it down.
 */
final class Generator implements Runnable {
  /** A generator that is behind when the duration ends gets this long to catch up. */
  private static final long GRACE_NANOS = SECONDS.toNanos(1);

  private final LoadPlan plan;
  private final Producer<byte[], byte[]> producer;
  private final String topic;
  private final long run;
  private final long start;
  private final BitSet failed = new BitSet();
  private volatile int attempted;
  private volatile @Nullable Exception failure;
  private volatile long sendingNanos;

  Generator(LoadPlan plan, Producer<byte[], byte[]> producer, String topic, long run, long start) {
    this.plan = plan;
    this.producer = producer;
    this.topic = topic;
    this.run = run;
    this.start = start;
  }

  @Override
  public void run() {
    long end =
        plan.records() != null
            ? Long.MAX_VALUE
            : plan.duration().toNanos() + (plan.isPaced() ? GRACE_NANOS : 0);
    int size = plan.size();
    try {
      for (int number = 0;
          number < size && failure == null && !Thread.currentThread().isInterrupted();
          number++) {
        long now = System.nanoTime() - start;
        if (now >= end) {
          break;
        }
        long due = plan.isPaced() ? plan.dueNanos(number) : now;
        for (;
            now < due && !Thread.currentThread().isInterrupted();
            now = System.nanoTime() - start) {
          LockSupport.parkNanos(due - now);
        }
        send(number, due);
      }
      sendingNanos = System.nanoTime() - start;
      producer.flush();
    } catch (RuntimeException e) {
      failure = e;
    }
  }

  int attempted() {
    return attempted;
  }

  synchronized BitSet failed() {
    return (BitSet) failed.clone();
  }

  @Nullable Exception failure() {
    return failure;
  }

  /** Returns the failed sends, and those given up after the first failure. */
  long unsent() {
    boolean sizeIsKnown = plan.isPaced() || plan.records() != null;
    return failed().cardinality() + (failure != null && sizeIsKnown ? plan.size() - attempted : 0L);
  }

  double achievedRate() {
    return attempted * 1e9 / Math.max(1, sendingNanos);
  }

  /** Allows 2%, and half a second in which a cold producer finds its feet. */
  boolean keptTheRate() {
    return !plan.isPaced() || sendingNanos <= plan.dueNanos(attempted) * 1.02 + 0.5e9;
  }

  private void send(int number, long due) {
    byte[] key = plan.keys() == 0 ? null : Integer.toString(number % plan.keys()).getBytes(UTF_8);
    byte[] value = EventWriter.toBytes(plan.workload().query(plan.seed(), number));
    attempted = number + 1;
    try {
      Future<RecordMetadata> unused =
          producer.send(
              new ProducerRecord<>(
                  topic, null, key, value, List.of(new Tag(run, number, due).toHeader())),
              (place, error) -> {
                if (error != null) {
                  fail(number, error);
                }
              });
    } catch (KafkaException e) {
      fail(number, e);
    }
  }

  private synchronized void fail(int number, Exception error) {
    failed.set(number);
    failure = requireNonNullElse(failure, error);
  }
}
