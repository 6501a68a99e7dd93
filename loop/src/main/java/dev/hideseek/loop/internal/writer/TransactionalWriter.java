package dev.hideseek.loop.internal.writer;

import dev.hideseek.cluster.internal.Clients;
import dev.hideseek.cluster.internal.ProducerBufferSizes;
import dev.hideseek.loop.internal.batch.SentRecord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Writes a batch's records and offsets in one Kafka transaction, for exactly-once.
 *
 * <p>It has two producers, to lower the latency. A commit returns before Kafka has written the
 * transaction markers, and if the same producer writes again that soon, the broker delays it by 20
 * ms. So a worker that has caught up alternates between the two. Only one transaction is open at a
 * time, which keeps records and offsets in order.
 */
public final class TransactionalWriter implements RecordWriter {
  private static final int PRODUCERS = 2;

  private final ProducerFactory producerFactory;

  /**
   * Knows the worker's transactional ids, and which of them wait for a marker. The id of producer
   * number 0 is {@code <group>-<instance id>-<thread>}. Numbers 1, 2 and so on add -b, -c and so
   * on.
   */
  private final TransactionalIds transactionalIds;

  /**
   * When there is no backlog, this holds up to 512 KiB of a transaction's records until the flush,
   * and then they go to one partition leader at a time. That avoids {@code CONCURRENT_TRANSACTIONS}
   * errors, and only affects the latency.
   */
  private final PerLeaderBuffer perLeaderBuffer;

  private final LongSupplier nanoClock;

  /**
   * Each wraps a {@code KafkaProducer}. Another thread can {@link #cancel} them, which closes them
   * and makes a blocked call throw.
   */
  private final List<CancellableProducer> producers = new CopyOnWriteArrayList<>();

  private int nextProducer;

  /** The producer whose transaction is open, if there is one. */
  private @Nullable CancellableProducer activeProducer;

  public TransactionalWriter(
      ProducerFactory producerFactory,
      TransactionalIds transactionalIds,
      PerLeaderBuffer perLeaderBuffer,
      LongSupplier nanoClock) {
    this.producerFactory = producerFactory;
    this.transactionalIds = transactionalIds;
    this.perLeaderBuffer = perLeaderBuffer;
    this.nanoClock = nanoClock;
  }

  /**
   * The new producers have the transactional ids of the old ones. So {@code initTransactions}
   * fences the old producers, and waits until Kafka has committed or aborted what they left open.
   *
   * <p>There is one exception. An id is skipped if its transaction is in the state PrepareCommit or
   * PrepareAbort, and only a reply partition that is down still lacks its marker. The partitions of
   * its outcomes and offsets already have theirs.
   */
  @Override
  public void start(ProducerBufferSizes bufferSizes) {
    close();
    perLeaderBuffer.reset(); // Drops its records. It buffers again only after a commit.
    for (int number : transactionalIds.firstNumbersNotAwaitingMarkers(PRODUCERS)) {
      Map<String, Object> properties = Map.of("transactional.id", transactionalIds.id(number));
      // The factory adds the other properties, and puts the number into the client.id.
      producers.add(
          new CancellableProducer(producerFactory.create(number, bufferSizes, properties)));
    }
    producers.forEach(producer -> producer.runOrThrowIfCancelled(Producer::initTransactions));
  }

  @Override
  public void send(ProducerRecord<byte[], byte[]> record, SentRecord callback) {
    if (!perLeaderBuffer.offer(record, callback)) {
      // The buffer is full or not in use. What it holds goes first, to keep the order.
      sendBuffered(perLeaderBuffer.drain());
      transaction().send(record, callback);
    }
  }

  @Override
  public void flush() {
    for (List<PerLeaderBuffer.Entry> forOneLeader : perLeaderBuffer.drainByLeader()) {
      sendBuffered(forOneLeader);
      transaction().flush();
    }
    transaction().flush();
  }

  @Override
  public boolean flushIfVisibleWithoutCommit() {
    // Readers see a transaction's records only after its commit.
    return false;
  }

  /** Commits the transaction, and returns the estimate of {@link #timeInRoundTrips}. */
  @Override
  public Duration commit(
      Map<TopicPartition, OffsetAndMetadata> offsets, Consumer<?, ?> consumer, boolean caughtUp) {
    // Without this flush, sending the offsets would wait for the records' linger.ms.
    flush();
    CancellableProducer current = transaction();
    long flushedAt = nanoClock.getAsLong();
    // The group metadata lets Kafka reject the offsets if the partitions have a new owner.
    current.runOrThrowIfCancelled(
        producer -> producer.sendOffsetsToTransaction(offsets, consumer.groupMetadata()));
    long offsetsSentAt = nanoClock.getAsLong();
    current.runOrThrowIfCancelled(Producer::commitTransaction);
    long endTxnNanos = nanoClock.getAsLong() - offsetsSentAt;
    perLeaderBuffer.decideWhetherToBufferNextTransaction(endTxnNanos, caughtUp);
    activeProducer = null;
    nextProducer = caughtUp ? (nextProducer + 1) % PRODUCERS : 0;
    return timeInRoundTrips(offsetsSentAt - flushedAt, endTxnNanos);
  }

  /**
   * Estimates how much of a commit's duration was network latency. The commit had three steps:
   * writing the records, sending the offsets, and EndTxn.
   */
  static Duration timeInRoundTrips(long sendOffsetsNanos, long endTxnNanos) {
    // EndTxn takes one round trip, and sending the offsets takes one or two. Time beyond that ratio
    // is throttling by a quota, and is left out.
    long endTxn = Math.min(endTxnNanos, sendOffsetsNanos);
    long sendOffsets = Math.min(sendOffsetsNanos, 2 * endTxnNanos);
    // Writing the records takes as many round trips as sending the offsets.
    return Duration.ofNanos(2 * sendOffsets + endTxn);
  }

  /** Returns the reply partitions for which the ids that {@link #start} skipped still wait. */
  @Override
  public Set<TopicPartition> partitionsAwaitingMarkers() {
    return transactionalIds.partitionsAwaitingMarkers();
  }

  @Override
  public void cancel(KafkaException cause) {
    producers.forEach(producer -> producer.cancel(cause));
  }

  /**
   * Closing a producer aborts its open transaction. If that abort does not reach Kafka, the next
   * {@link #start} or the transaction's time-out does it. A transaction whose commit has reached
   * Kafka is committed all the same.
   */
  @Override
  public void close() {
    producers.forEach(producer -> producer.close(Clients.CLOSE_TIMEOUT));
    producers.clear();
    activeProducer = null;
    nextProducer = 0;
  }

  private void sendBuffered(List<PerLeaderBuffer.Entry> entries) {
    for (PerLeaderBuffer.Entry entry : entries) {
      entry.callback().batch().sendFailures().throwIfAny();
      transaction().send(entry.record(), entry.callback());
    }
  }

  /** Begins a transaction unless one is open, and returns its producer. */
  private CancellableProducer transaction() {
    if (activeProducer == null) {
      activeProducer = producers.get(nextProducer);
      activeProducer.runOrThrowIfCancelled(Producer::beginTransaction);
    }
    return activeProducer;
  }
}
