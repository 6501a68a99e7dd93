package dev.hideseek.consumer.internal.loop;

import dev.hideseek.cluster.internal.Batching;
import dev.hideseek.cluster.internal.Clients;
import dev.hideseek.consumer.internal.delivery.Output;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/**
 * Exactly once: the records and the offsets go into one Kafka transaction.
 *
 * <p>A commit returns before its markers are written, and the broker holds back that producer's
 * next write for 20 ms if it comes sooner. So a worker that has caught up alternates between two
 * producers. A transaction begins only after the one before it has committed, which keeps records
 * and offsets in order. Under a backlog the wait costs nothing, and the first producer does all.
 */
final class TransactionalOutput implements Output {
  private static final int PRODUCERS = 2;

  private final Supplier<IntStream> usableIds;
  private final BiFunction<Integer, Batching, Producer<byte[], byte[]>> newProducer;
  private final LongSupplier nanoClock;
  private final List<Producer<byte[], byte[]>> producers = new ArrayList<>();
  private int current;

  /** Both functions know a transactional id by its number; see {@link TransactionalIds}. */
  TransactionalOutput(
      Supplier<IntStream> usableIds,
      BiFunction<Integer, Batching, Producer<byte[], byte[]>> newProducer,
      LongSupplier nanoClock) {
    this.usableIds = usableIds;
    this.newProducer = newProducer;
    this.nanoClock = nanoClock;
  }

  @Override
  public void connect(Batching batching) {
    current = 0;
    usableIds.get().limit(PRODUCERS).forEach(id -> producers.add(newProducer.apply(id, batching)));
    producers.forEach(Producer::initTransactions);
  }

  @Override
  public void begin() {
    producers.get(current).beginTransaction();
  }

  @Override
  public void send(ProducerRecord<byte[], byte[]> record, Callback callback) {
    Future<RecordMetadata> unused = producers.get(current).send(record, callback);
  }

  @Override
  public void flush() {
    producers.get(current).flush();
  }

  @Override
  public boolean showsOnlyCommitted() {
    return true;
  }

  @Override
  public Duration commit(
      Map<TopicPartition, OffsetAndMetadata> offsets, Consumer<?, ?> member, boolean caughtUp) {
    Producer<byte[], byte[]> producer = producers.get(current);
    // Sending the offsets would otherwise wait out the records' linger time.
    producer.flush();
    long flushed = nanoClock.getAsLong();
    producer.sendOffsetsToTransaction(offsets, member.groupMetadata());
    long offsetsSent = nanoClock.getAsLong();
    producer.commitTransaction();
    current = caughtUp ? (current + 1) % PRODUCERS : 0;
    return roundTrips(offsetsSent - flushed, nanoClock.getAsLong() - offsetsSent);
  }

  /**
   * The end takes one round trip. The offsets take one, or two on the old protocol, and the flush
   * takes as many as they do. Whatever either took beyond that was a quota's delay for our bytes.
   */
  static Duration roundTrips(long offsetsNanos, long endNanos) {
    return Duration.ofNanos(
        2 * Math.min(offsetsNanos, 2 * endNanos) + Math.min(endNanos, offsetsNanos));
  }

  @Override
  public void close() {
    // An interrupt fails one close, which must not keep the other producer running.
    producers.forEach(
        producer -> Utils.closeQuietly(() -> producer.close(Clients.CLOSE_TIMEOUT), "a producer"));
    producers.clear();
  }
}
