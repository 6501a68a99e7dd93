package dev.hideseek.consumer.internal.loop;

import static java.util.Objects.requireNonNull;

import dev.hideseek.cluster.internal.Batching;
import dev.hideseek.consumer.internal.delivery.Output;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** At least once: one producer with no transactions, and the offsets once it has written all. */
final class PlainOutput implements Output {
  private final Function<Batching, Producer<byte[], byte[]>> newProducer;
  private final LongSupplier nanoClock;
  private @Nullable Attempt attempt;

  /** One producer, how many of its records are not yet written, and the first send that failed. */
  private record Attempt(
      Producer<byte[], byte[]> producer, AtomicLong unwritten, AtomicReference<Exception> failure) {
    /**
     * A record that is written after one that failed would come before it, so the producer stops at
     * once.
     */
    void fail(Exception error) {
      if (failure.compareAndSet(null, error)) {
        Utils.closeQuietly(() -> producer.close(Duration.ZERO), "a producer");
      }
    }

    void throwAnyFailure() {
      Exception error = failure.get();
      if (error != null) {
        throw new KafkaException("a record could not be written", error);
      }
    }
  }

  PlainOutput(Function<Batching, Producer<byte[], byte[]>> newProducer, LongSupplier nanoClock) {
    this.newProducer = newProducer;
    this.nanoClock = nanoClock;
  }

  @Override
  public void connect(Batching batching) {
    attempt = new Attempt(newProducer.apply(batching), new AtomicLong(), new AtomicReference<>());
  }

  @Override
  public void begin() {}

  @Override
  public void send(ProducerRecord<byte[], byte[]> record, Callback callback) {
    Attempt current = requireNonNull(attempt);
    current.unwritten.incrementAndGet();
    try {
      Future<RecordMetadata> unused =
          current.producer.send(
              record,
              (place, error) -> {
                callback.onCompletion(place, error);
                if (error == null) {
                  current.unwritten.decrementAndGet();
                } else {
                  current.fail(error);
                }
              });
    } catch (IllegalStateException | KafkaException closed) {
      current.throwAnyFailure();
      throw closed;
    }
  }

  @Override
  public void flush() {
    Attempt current = requireNonNull(attempt);
    // A flush does not always wait for the halves of a batch that had to be split (KAFKA-9312).
    do {
      current.producer.flush();
      current.throwAnyFailure();
    } while (current.unwritten.get() > 0);
  }

  @Override
  public boolean showsOnlyCommitted() {
    return false;
  }

  @Override
  public Duration commit(
      Map<TopicPartition, OffsetAndMetadata> offsets, Consumer<?, ?> member, boolean caughtUp) {
    flush();
    long flushed = nanoClock.getAsLong();
    member.commitSync(offsets);
    // The flush took a round trip too.
    return Duration.ofNanos(2 * (nanoClock.getAsLong() - flushed));
  }

  @Override
  public void close() {
    if (attempt != null) {
      attempt.fail(new KafkaException("the producer is closed"));
    }
  }
}
