package dev.hideseek.consumer.internal.processor;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.hideseek.cluster.internal.Clients;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A thread's producer, and the open transaction: records and the offsets that they account for. */
final class Outbox implements AutoCloseable {
  private static final long TRANSACTION_NANOS =
      MILLISECONDS.toNanos(ClientSettings.TRANSACTION_MILLIS);

  /**
   * A commit returns before its markers are written, and the broker holds back a write that
   * overtakes them for 20 ms (add.partitions.to.txn.retry.backoff.ms).
   */
  private static final long SETTLING_NANOS = MILLISECONDS.toNanos(8);

  private static final int RECORDS_PER_CLOCK_READING = 16;

  private final ClientSettings clients;
  private final Destinations destinations;
  private final TransactionListener listener;
  private final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
  private volatile @Nullable Producer<byte[], byte[]> producer;
  private SendFailures failures = new SendFailures();
  private SendFailures.@Nullable Failure lastFailure;
  private Tally tally = new Tally();
  private boolean open;
  private long dueAt;
  private long committedAt = System.nanoTime();
  private int records;

  /** The last record's place, kept out of the map so that a record costs no allocation there. */
  private @Nullable TopicPartition lastPartition;

  private long lastOffset;

  Outbox(ClientSettings clients, Destinations destinations, TransactionListener listener) {
    this.clients = clients;
    this.destinations = destinations;
    this.listener = listener;
  }

  /** Starts a producer, which first commits or aborts what its predecessor left open. */
  void connect() {
    if (lastFailure != null) {
      destinations.learnFrom(lastFailure.delivery(), lastFailure.error());
    }
    failures = new SendFailures();
    destinations.refresh();
    producer =
        clients
            .settings()
            .connection()
            .clients()
            .producer(clients.producer(destinations.lowestLimit()));
    producer().initTransactions();
  }

  void send(
      ProducerRecord<byte[], byte[]> record,
      Delivery.Kind kind,
      ConsumerRecord<?, ?> query,
      int bytes) {
    begin();
    Delivery delivery =
        new Delivery(kind, record.topic(), query.partition(), query.offset(), bytes, failures);
    // A failed send reports to its delivery and fails the commit, so its future has nothing to add.
    Future<RecordMetadata> unused = producer().send(record, delivery);
  }

  void advancePast(TopicPartition partition, ConsumerRecord<?, ?> record) {
    if (!partition.equals(lastPartition)) {
      noteLastRecord();
      lastPartition = partition;
    }
    lastOffset = record.offset();
  }

  void advance(Map<TopicPartition, OffsetAndMetadata> nextOffsets) {
    if (!nextOffsets.isEmpty()) {
      begin();
      noteLastRecord();
      offsets.putAll(nextOffsets);
    }
  }

  void commit(ConsumerGroupMetadata membership) {
    long start = System.nanoTime();
    noteLastRecord();
    // Sending the offsets would otherwise wait out the records' linger time.
    producer().flush();
    producer().sendOffsetsToTransaction(offsets, membership);
    producer().commitTransaction();
    committedAt = System.nanoTime();
    tally.countCommit();
    listener.ended(tally, committedAt - start);
    destinations.forgetRefusalsBefore(offsets);
    reset();
  }

  /** Makes the transaction due as soon as the one before it has settled. */
  void hurry() {
    dueAt = committedAt + SETTLING_NANOS;
  }

  /** Returns the counts of the open transaction. */
  Tally tally() {
    return tally;
  }

  boolean isOpen() {
    return open;
  }

  /** Looks at the clock only now and then, as that costs as much as a search. */
  boolean isDueAfterRecord() {
    return ++records % RECORDS_PER_CLOCK_READING == 0 && isDue();
  }

  boolean isDue() {
    return System.nanoTime() - dueAt >= 0;
  }

  Duration timeLeft() {
    return Duration.ofNanos(Math.max(0, dueAt - System.nanoTime()));
  }

  Stream<? extends Metric> metrics() {
    Producer<byte[], byte[]> current = producer;
    return current == null ? Stream.empty() : current.metrics().values().stream();
  }

  /** Gives up the open transaction and the producer. {@link #connect} may follow. */
  @Override
  public void close() {
    // Closing fails whatever is still unsent, so the true cause is taken first.
    lastFailure = failures.cause();
    if (open) {
      Tally abort = new Tally();
      abort.countAbort();
      listener.ended(abort, 0);
    }
    reset();
    if (producer != null) {
      producer().close(Clients.CLOSE_TIMEOUT);
      producer = null;
    }
  }

  private void begin() {
    if (!open) {
      producer().beginTransaction();
      open = true;
      dueAt = System.nanoTime() + TRANSACTION_NANOS;
    }
  }

  private void noteLastRecord() {
    if (lastPartition != null) {
      offsets.put(lastPartition, new OffsetAndMetadata(lastOffset + 1));
      lastPartition = null;
    }
  }

  private void reset() {
    open = false;
    offsets.clear();
    lastPartition = null;
    tally = new Tally();
  }

  private Producer<byte[], byte[]> producer() {
    return requireNonNull(producer);
  }
}
