package dev.hideseek.loop.internal.writer;

import dev.hideseek.cluster.internal.Causes;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.utils.Utils;

/**
 * A producer that any thread can cancel. Its calls then fail with the reason for the cancellation.
 */
final class CancellableProducer {
  private final Producer<byte[], byte[]> producer;
  private final AtomicReference<Exception> cancelReason = new AtomicReference<>();

  CancellableProducer(Producer<byte[], byte[]> producer) {
    this.producer = producer;
  }

  void send(ProducerRecord<byte[], byte[]> record, Callback callback) {
    try {
      Future<RecordMetadata> unused = producer.send(record, callback);
    } catch (IllegalStateException | KafkaException e) {
      throwIfCancelled();
      throw Causes.asKafkaException(e);
    }
  }

  void runOrThrowIfCancelled(Consumer<Producer<byte[], byte[]>> call) {
    try {
      call.accept(producer);
    } catch (IllegalStateException | KafkaException e) {
      throwIfCancelled();
      throw Causes.asKafkaException(e);
    }
  }

  /**
   * Kafka's flush returns normally when the producer has dropped its records, but this one throws.
   */
  void flush() {
    runOrThrowIfCancelled(Producer::flush);
    throwIfCancelled();
  }

  /** Closes the producer immediately, and drops the records that have not been written. */
  void cancel(Exception reason) {
    if (cancelReason.compareAndSet(null, reason)) {
      close(Duration.ZERO);
    }
  }

  void close(Duration timeout) {
    // An interrupt makes close throw, and that must not keep the caller from closing other clients.
    Utils.closeQuietly(() -> producer.close(timeout), "a producer");
  }

  private void throwIfCancelled() {
    Exception reason = cancelReason.get();
    if (reason != null) {
      throw new KafkaException("a record could not be written", reason);
    }
  }
}
