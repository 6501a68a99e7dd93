package dev.hideseek.loop.simulation;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TransactionAbortableException;

/** Kafka's producer, with or without transactions. {@link ApiProxy} calls its methods by name. */
final class ModelProducer {
  private final ModelClient client;
  private final ModelHost host;
  private final ModelKafka kafka;
  private final ProducerSession session;
  private final ModelSender sender;
  private final long maxBlock;
  private final long maxRequestSize;

  /** Null unless a transaction has begun. */
  private ModelTransaction transaction;

  private boolean initialized;
  private boolean commitStarted;
  private boolean acceptsRecords = true;
  private long sequence;
  private int stickyPartition;
  private long uncommittedOutcomes;

  ModelProducer(ModelClient client) {
    this.client = client;
    host = client.host;
    kafka = client.kafka;
    session = new ProducerSession(client);
    sender = new ModelSender(client, session, this::failTransaction);
    maxBlock = client.nanos("max.block.ms", 60_000);
    maxRequestSize = client.number("max.request.size", 1 << 20);
  }

  Map<MetricName, Metric> metrics() {
    return Map.of();
  }

  void initTransactions() {
    requireOpen();
    // The first attempt aborts what is open, and the client retries until the markers are written.
    client.call("init", "", maxBlock, session::isCoordinatorReady, session::init);
    initialized = true;
  }

  void beginTransaction() {
    requireOpen();
    throwIfTransactionFailed();
    if (!initialized || transaction != null) {
      throw new AssertionError("no transaction can begin now");
    }
    transaction = new ModelTransaction();
    commitStarted = false;
  }

  /** The loop uses only callbacks, so there is no future. */
  Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, Callback callback) {
    requireOpen();
    requireTransaction();
    try {
      ModelBatch.Pending pending = ModelBatch.Pending.of(record, callback, sequence++);
      TopicPartition partition = partitionOf(record, awaitMetadata(record));
      if (pending.bytes() > maxRequestSize) {
        throw new RecordTooLargeException("the record is larger than max.request.size");
      }
      sender.append(partition, transaction, pending);
      uncommittedOutcomes += Simulation.REPLY_TOPICS.contains(record.topic()) ? 0 : 1;
      // Kafka checks this only after it has buffered the record, whose callback then fails too.
      throwIfTransactionFailed();
    } catch (ApiException error) {
      TopicPartition unknown = new TopicPartition(record.topic(), -1);
      callback.onCompletion(new RecordMetadata(unknown, -1, -1, -1, -1, -1), error);
      failTransaction(error);
    }
    return null;
  }

  void flush() {
    host.requireAlive();
    sender.flush();
    stickyPartition++;
  }

  void sendOffsetsToTransaction(
      Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata member) {
    requireOpen();
    requireTransaction();
    throwIfTransactionFailed();
    ModelTransaction current = transaction;
    if (!kafka.transactionsV2) {
      // Version 1 first sends AddOffsetsToTxn.
      host.pause(kafka.roundTrip);
    }
    client.call(
        "send offsets",
        offsets,
        maxBlock,
        () -> session.isCoordinatorReady() && kafka.group.isAvailable(),
        () -> {
          session.addPartition(current, kafka.offsetsLog());
          return kafka.group.commit(member, offsets, current);
        });
  }

  void commitTransaction() {
    requireOpen();
    requireTransaction();
    throwIfTransactionFailed();
    commitStarted = true;
    long start = host.time.getAsLong();
    sender.sendAtOnceUntil(sender::isEmpty, maxBlock);
    throwIfTransactionFailed();
    endTransaction("commit", true, maxBlock - (host.time.getAsLong() - start));
    transaction = null;
    countCommit();
  }

  /**
   * Given time, it sends what it holds and aborts its open transaction. Otherwise it drops both.
   */
  void close(Duration timeout) {
    if (acceptsRecords) {
      acceptsRecords = false;
      host.producersOpen--;
    }
    if (host.alive && !client.closed && !timeout.isZero()) {
      closeGracefully(timeout.toNanos());
    }
    client.closed = true;
    sender.failAll(new KafkaException("Producer is closed forcefully."));
  }

  /** Notes that the loop was told of a commit, so that its own counts must include it. */
  void countCommit() {
    host.acknowledgedCommits++;
    host.largestCommit = Math.max(host.largestCommit, uncommittedOutcomes);
    host.acknowledgedOutcomes += uncommittedOutcomes;
    uncommittedOutcomes = 0;
  }

  private void closeGracefully(long timeout) {
    long start = host.time.getAsLong();
    if (sender.sendAtOnceUntil(sender::isEmpty, timeout) && transaction != null && !commitStarted) {
      try {
        endTransaction("abort", false, timeout - (host.time.getAsLong() - start));
      } catch (KafkaException leftToTheNextProducer) {
        client.trace("cannot abort", leftToTheNextProducer.getMessage());
      }
    }
  }

  private void endTransaction(String name, boolean commit, long timeout) {
    ModelTransaction current = transaction;
    client.call(
        name,
        "",
        timeout,
        () -> kafka.transactions.isAvailable(session.transactionalId),
        () -> {
          session.end(current, commit);
          return true;
        });
  }

  private TopicSnapshot awaitMetadata(ProducerRecord<byte[], byte[]> record) {
    long deadline = host.time.getAsLong() + maxBlock;
    int needed = requireNonNullElse(record.partition(), 0);
    for (int attempts = 0; ; attempts++) {
      TopicSnapshot topic = sender.metadata(record.topic());
      if (topic != null && topic.partition(needed) != null) {
        return topic;
      }
      long left = deadline - host.time.getAsLong();
      if (left <= 0) {
        throw new TimeoutException("Topic " + record.topic() + " not present in metadata");
      }
      long wait = attempts == 0 ? kafka.roundTrip : client.backoff(attempts - 1);
      if (host.await(() -> client.closed, Math.min(left, wait))) {
        throw new KafkaException("Producer closed while send in progress");
      }
      if (client.canConnect() && kafka.deniedTopics.contains(record.topic())) {
        throw new TopicAuthorizationException(Set.of(record.topic()));
      }
      sender.refreshMetadata(record.topic());
    }
  }

  /** A record with no key goes to a partition that has a leader, if there is one. */
  private TopicPartition partitionOf(ProducerRecord<byte[], byte[]> record, TopicSnapshot topic) {
    List<TopicSnapshot.Partition> all = topic.partitions();
    if (record.partition() != null) {
      return all.get(record.partition()).log().name;
    }
    if (record.key() != null) {
      return all.get(BuiltInPartitioner.partitionForKey(record.key(), all.size())).log().name;
    }
    List<TopicSnapshot.Partition> led = all.stream().filter(one -> one.leader() != null).toList();
    List<TopicSnapshot.Partition> choices = led.isEmpty() ? all : led;
    return choices.get(stickyPartition % choices.size()).log().name;
  }

  private void failTransaction(KafkaException error) {
    if (session.transactionalId != null && sender.transactionError == null) {
      sender.transactionError =
          error instanceof RetriableException
              ? new TransactionAbortableException("the retries are exhausted", error)
              : error;
      sender.wakeIn(0);
    }
  }

  private void throwIfTransactionFailed() {
    KafkaException error = sender.transactionError;
    if (error instanceof ProducerFencedException
        || error instanceof InvalidProducerEpochException) {
      // Now and then a second error follows the fatal one, and hides it (KAFKA-14830).
      throw sequence % 5 == 4 ? new IllegalStateException("invalid state transition") : error;
    }
    if (error != null) {
      throw new KafkaException("the producer is in an error state", error);
    }
  }

  private void requireTransaction() {
    if (session.transactionalId != null && transaction == null) {
      throw new AssertionError("no transaction is open");
    }
  }

  private void requireOpen() {
    host.requireAlive();
    if (!acceptsRecords) {
      throw new IllegalStateException("Cannot perform operation after producer has been closed");
    }
  }
}
