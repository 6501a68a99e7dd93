package dev.hideseek.loop.simulation;

import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ConcurrentTransactionsException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.errors.NotLeaderOrFollowerException;
import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.protocol.Errors;

/**
 * The brokers' side of one producer: what a partition's leader and the transaction coordinator do
 * with its requests.
 */
final class ProducerSession {
  private final ModelKafka kafka;
  private final TransactionCoordinator coordinator;

  /** Null for a producer that has no transactions. */
  final String transactionalId;

  private final long transactionTimeout;

  /** 0 until the coordinator has given the producer an epoch. */
  int epoch;

  ProducerSession(ModelClient client) {
    kafka = client.kafka;
    coordinator = kafka.transactions;
    transactionalId = client.text("transactional.id");
    transactionTimeout = client.nanos("transaction.timeout.ms", 60_000);
  }

  /** Handles InitProducerId. Returns false while the id's last transaction is still ending. */
  boolean init() {
    if (transactionTimeout > TransactionCoordinator.MAX_TIMEOUT) {
      throw new KafkaException(
          "Unexpected error in InitProducerIdResponse; "
              + Errors.INVALID_TRANSACTION_TIMEOUT.message());
    }
    if (coordinator.isEnding(transactionalId)) {
      return false;
    }
    epoch = coordinator.fence(transactionalId);
    return !coordinator.isEnding(transactionalId);
  }

  boolean isCoordinatorReady() {
    return coordinator.isAvailable(transactionalId) && !coordinator.isEnding(transactionalId);
  }

  boolean isFenced() {
    return coordinator.isFenced(transactionalId, epoch);
  }

  /** Adds a partition to the transaction, which then cannot end without a marker there. */
  void addPartition(ModelTransaction transaction, PartitionLog log) {
    if (isFenced() || transaction.decided) {
      throw new ProducerFencedException("a newer epoch has the id " + transactionalId);
    }
    coordinator.open(transactionalId, transaction, transactionTimeout);
    transaction.awaitingMarker.add(log);
  }

  /** Handles EndTxn. A retry of one that has had its effect succeeds. */
  void end(ModelTransaction transaction, boolean commit) {
    if (isFenced()) {
      throw new ProducerFencedException("a newer epoch has the id " + transactionalId);
    }
    if (transaction.decided && transaction.committed != commit) {
      throw new InvalidTxnStateException("the transaction has ended the other way");
    }
    coordinator.end(transaction, commit);
  }

  /**
   * Handles one batch of a Produce request, and returns its error or null.
   *
   * @param leavesGap whether an earlier batch of the producer has not reached this partition yet
   */
  KafkaException produce(
      ModelBroker broker, PartitionLog log, ModelBatch batch, boolean leavesGap) {
    if (kafka.deniedTopics.contains(log.topic.name)) {
      return new TopicAuthorizationException(Set.of(log.topic.name));
    }
    if (!log.isReadable() || !broker.equals(log.leader)) {
      return new NotLeaderOrFollowerException(broker + " does not lead " + log);
    }
    if (batch.transaction != null) {
      if (isFenced() || batch.transaction.decided) {
        return new InvalidProducerEpochException("the producer's epoch is out of date");
      }
      if (!batch.transaction.awaitingMarker.contains(log)) {
        if (!isCoordinatorReady()) {
          return new ConcurrentTransactionsException("the coordinator cannot add " + log + " yet");
        }
        // The leader does this before it looks at its ISR or at the records.
        addPartition(batch.transaction, log);
      }
    }
    if (!log.isWritable()) {
      return new NotEnoughReplicasException(log + " has too few replicas that are in sync");
    }
    if (log.equals(batch.writtenTo)) {
      return null;
    }
    KafkaException error = validate(log.topic, batch);
    return error != null ? error : append(log, batch, leavesGap);
  }

  private static KafkaException validate(ModelTopic topic, ModelBatch batch) {
    if (batch.bytes > Math.min(topic.maxBytes, topic.unlistedMaxBytes)) {
      return new RecordTooLargeException("the batch is too large");
    }
    batch.invalidRecords =
        batch.records.stream().filter(one -> isInvalid(one.record(), topic)).toList();
    return batch.invalidRecords.isEmpty()
        ? null
        : new InvalidRecordException("the record is invalid");
  }

  private static boolean isInvalid(ProducerRecord<byte[], byte[]> record, ModelTopic topic) {
    return (topic.validatesRecords && record.headers().lastHeader(ModelKafka.INVALID) != null)
        || (topic.compacted && record.key() == null);
  }

  /**
   * A leader takes any sequence number from a producer that it does not know yet, except in version
   * 2 of transactions. So a second batch can overtake the first (KAFKA-15591). The first is then
   * out of order: a transaction fails, and a plain producer writes it behind the second.
   */
  private KafkaException append(PartitionLog log, ModelBatch batch, boolean leavesGap) {
    Long last = log.lastSequences.get(this);
    boolean transactional = batch.transaction != null;
    boolean checksSequence = last != null || (transactional && kafka.transactionsV2);
    boolean overtaken = last != null && last > batch.firstSequence();
    if ((leavesGap && checksSequence) || (overtaken && transactional)) {
      return new OutOfOrderSequenceException("the batch is out of order");
    }
    log.lastSequences.put(this, batch.firstSequence());
    batch.records.forEach(pending -> log.append(pending.record(), batch.transaction));
    batch.writtenTo = log;
    return null;
  }
}
