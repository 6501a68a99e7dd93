package dev.hideseek.consumer.internal.loop;

import dev.hideseek.cluster.internal.Batching;
import dev.hideseek.cluster.internal.Clients;
import dev.hideseek.consumer.internal.delivery.Delivery;
import dev.hideseek.consumer.internal.delivery.Dispatcher;
import dev.hideseek.consumer.internal.delivery.OutputLimits;
import dev.hideseek.consumer.internal.delivery.RecordSizes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A thread's two producers, and the open transaction: records and the offsets that they account
 * for.
 *
 * <p>A commit returns before its markers are written, and the broker holds back that producer's
 * next write for 20 ms if it comes sooner. So a thread that has caught up uses its producers in
 * turn. A transaction begins only after the one before it has committed, which keeps records and
 * offsets in order. Under a backlog the wait costs nothing, and the first producer does all.
 */
final class Outbox implements Dispatcher.Sender, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
  private static final int PRODUCERS = 2;

  private final ClientSettings clients;
  private final OutputLimits limits;
  private final CommitPolicy policy;
  private final ClientMetrics metrics;
  private final List<Producer<byte[], byte[]>> producers = new ArrayList<>();
  private final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
  private @Nullable Batching batching;
  private int resultPartitions;
  private boolean outgrown;
  private int turn;
  private boolean open;

  Outbox(ClientSettings clients, OutputLimits limits, CommitPolicy policy, ClientMetrics metrics) {
    this.clients = clients;
    this.limits = limits;
    this.policy = policy;
    this.metrics = metrics;
  }

  /** Starts the producers. Each first commits or aborts what its predecessor left open. */
  void connect() {
    limits.refresh();
    resultPartitions = limits.resultPartitions();
    outgrown = false;
    Batching fitting = clients.batching(limits.partitions(), limits.lowestLimit());
    if (fitting.shortOfHeap() && !fitting.equals(batching)) {
      LOG.warn(
          "The heap is too small to compress for {} output partitions, so results are {}; give the JVM {} MiB",
          limits.partitions(),
          fitting.compression().equals("none") ? "not compressed" : "written slowly",
          (long) limits.partitions() * clients.threads());
    }
    batching = fitting;
    for (turn = 0; turn < PRODUCERS; turn++) {
      producers.add(clients.producer(turn, batching));
      metrics.add(producer().metrics());
      producer().initTransactions();
    }
    turn = 0;
  }

  /** Tells whether the results topic has gained partitions, so that the batches need a new size. */
  boolean isOutgrown() {
    return outgrown;
  }

  @Override
  public void send(ProducerRecord<byte[], byte[]> record, Delivery delivery) {
    begin();
    // A failed send reports to its delivery and fails the commit, so its future has nothing to add.
    Future<RecordMetadata> unused = producer().send(record, delivery);
    policy.sent(delivery.bytes(), RecordSizes.onHeap(record.headers()));
  }

  /** Makes the commit move the partition's offset. */
  void advance(TopicPartition partition, OffsetAndMetadata next) {
    begin();
    offsets.put(partition, next);
  }

  /** Returns the offsets that it committed, each as {@code mark} has made it. */
  Map<TopicPartition, OffsetAndMetadata> commit(
      UnaryOperator<OffsetAndMetadata> mark, ConsumerGroupMetadata membership) {
    offsets.replaceAll((partition, offset) -> mark.apply(offset));
    Map<TopicPartition, OffsetAndMetadata> committed = Map.copyOf(offsets);
    // Sending the offsets would otherwise wait out the records' linger time.
    producer().flush();
    outgrown =
        producer().partitionsFor(clients.settings().topics().results()).size() > resultPartitions;
    producer().sendOffsetsToTransaction(committed, membership);
    producer().commitTransaction();
    turn = policy.hasCaughtUp() ? (turn + 1) % PRODUCERS : 0;
    open = false;
    offsets.clear();
    policy.committed();
    return committed;
  }

  boolean isOpen() {
    return open;
  }

  boolean hasTimedOut() {
    return open && policy.age().compareTo(clients.transactionTimeout()) >= 0;
  }

  /** Gives up the open transaction and the producers. {@link #connect} may follow. */
  @Override
  public void close() {
    if (open) {
      policy.failed();
    }
    open = false;
    offsets.clear();
    for (Producer<byte[], byte[]> producer : producers) {
      producer.close(Clients.CLOSE_TIMEOUT);
    }
    producers.clear();
  }

  private void begin() {
    if (!open) {
      producer().beginTransaction();
      open = true;
      policy.begun();
    }
  }

  private Producer<byte[], byte[]> producer() {
    return producers.get(turn);
  }
}
