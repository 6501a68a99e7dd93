package dev.hideseek.loop.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.loop.internal.input.PollSizeLimiter;
import dev.hideseek.loop.internal.runtime.Platform;
import dev.hideseek.testkit.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the model assumes about Kafka. The same tests run on the model and on a real broker. */
abstract class KafkaBehaviour {
  private static final Duration POLL = Duration.ofMillis(50);

  private final List<AutoCloseable> clients = new ArrayList<>();
  private final PollSizeLimiter limiter = new PollSizeLimiter(Long.MAX_VALUE);
  private final List<String> rebalances = new ArrayList<>();

  abstract Platform platform();

  abstract Connection connection();

  /** Returns the name of an empty topic with one partition, which also names groups and ids. */
  abstract String topic();

  abstract void deleteBefore(long offset);

  abstract void createAgain();

  /** Changes a setting of the topic, and waits until the broker applies it. */
  abstract void configure(String setting, String value);

  abstract void until(String what, BooleanSupplier condition);

  @AfterEach
  void closeClients() throws Exception {
    for (AutoCloseable client : clients) {
      client.close();
    }
  }

  @Test
  void aReaderPassesMarkersAndAbortedRecordsButNotAnOpenTransaction() {
    Producer<byte[], byte[]> producer = transactional();
    begin(producer, "committed");
    producer.commitTransaction();
    begin(producer, "aborted");
    Producer<byte[], byte[]> successor = transactional();
    begin(successor, "open");
    write("behind");

    Consumer<byte[], byte[]> consumer = consumer(null);
    assertThat(readUpTo(consumer, 4)).containsExactly("committed");
    assertThat(consumer.currentLag(partition())).hasValue(0);
    successor.commitTransaction();
    assertThat(readUpTo(consumer, 7)).containsExactly("open", "behind");
  }

  @Test
  void offsetsInAnOpenTransactionAreUnstableUntilASuccessorFencesIt() {
    Consumer<byte[], byte[]> consumer = member(null);
    Producer<byte[], byte[]> producer = transactional();
    begin(producer, "first");
    producer.sendOffsetsToTransaction(offset(1), consumer.groupMetadata());
    producer.commitTransaction();
    begin(producer, "second");
    producer.sendOffsetsToTransaction(offset(2), consumer.groupMetadata());
    assertThatThrownBy(() -> stableOffset(Duration.ofMillis(500)))
        .isInstanceOf(ClusterException.class);

    transactional();
    assertThat(stableOffset(Wait.LIMIT)).isOne();
    assertThatThrownBy(producer::commitTransaction).matches(Causes::isProducerFenced);
  }

  @Test
  void aStaticMemberFencesItsPredecessorWhoseOffsetsAreThenRejected() {
    Consumer<byte[], byte[]> old = member("a");
    ConsumerGroupMetadata stale = old.groupMetadata();
    member("a");
    Producer<byte[], byte[]> producer = transactional();
    begin(producer, "zombie");
    assertThatThrownBy(() -> producer.sendOffsetsToTransaction(offset(1), stale))
        .isInstanceOf(FencedInstanceIdException.class);
    assertThatThrownBy(() -> until("the fence", () -> old.poll(POLL) == null))
        .isInstanceOf(FencedInstanceIdException.class);
  }

  @Test
  void aRebalanceRevokesInsideAPollAndOutdatesTheGeneration() {
    Consumer<byte[], byte[]> first = member(null);
    ConsumerGroupMetadata stale = first.groupMetadata();
    Consumer<byte[], byte[]> second = consumer(null);
    until(
        "both to have an assignment",
        () -> first.poll(POLL).isEmpty() && second.poll(POLL).isEmpty() && rebalances.size() == 4);
    assertThat(rebalances).containsExactly("assigned", "revoked", "assigned", "assigned");
    Producer<byte[], byte[]> producer = transactional();
    begin(producer, "late");
    assertThatThrownBy(() -> producer.sendOffsetsToTransaction(offset(1), stale))
        .matches(error -> Causes.include(error, CommitFailedException.class));
  }

  @Test
  void aPositionThatRetentionHasPassedFailsThePoll() {
    write("gone", "kept");
    Consumer<byte[], byte[]> consumer = consumer(null);
    readUpTo(consumer, 2);
    deleteBefore(1);
    consumer.seek(partition(), new OffsetAndMetadata(0));
    assertThatThrownBy(() -> readUpTo(consumer, 2)).isInstanceOf(OffsetOutOfRangeException.class);
  }

  @Test
  void aConsumerReadsANewTopicOfTheSameNameFromItsOldPositionAfterAMetadataUpdate() {
    write("old");
    Consumer<byte[], byte[]> consumer = consumer(null);
    readUpTo(consumer, 1);
    boolean unused = limiter.takeMetadataUpdate();
    createAgain();
    write("skipped", "read");
    assertThat(readUpTo(consumer, 2)).containsExactly("read");
    assertThat(limiter.takeMetadataUpdate()).isTrue();
  }

  @Test
  void aRejectedRecordTellsItsCallbackAndFailsTheCommit() {
    Producer<byte[], byte[]> producer = transactional();
    producer.beginTransaction();
    List<Exception> errors = new CopyOnWriteArrayList<>();
    var unused =
        producer.send(
            new ProducerRecord<>(topic(), new byte[1_100_000]),
            (place, error) -> errors.add(error));
    producer.flush();
    assertThat(errors).singleElement().isInstanceOf(RecordTooLargeException.class);
    assertThatThrownBy(producer::commitTransaction).isInstanceOf(KafkaException.class);
  }

  @Test
  void aProducerThatIsClosedAtOnceFailsWhatItHoldsAndAllLaterCalls() {
    Producer<byte[], byte[]> producer = producer(Map.of());
    List<Exception> errors = new CopyOnWriteArrayList<>();
    var unused = producer.send(record("held"), (place, error) -> errors.add(error));
    producer.close(Duration.ZERO);
    producer.flush();
    assertThat(errors).hasSize(1);
    assertThatThrownBy(() -> write(producer, "late")).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aTransactionTimeoutAboveTheBrokersLimitIsABareKafkaException() {
    Producer<byte[], byte[]> producer =
        producer(Map.of("transactional.id", topic(), "transaction.timeout.ms", 1_000_000));

    assertThatThrownBy(producer::initTransactions)
        .isExactlyInstanceOf(KafkaException.class)
        .hasNoCause()
        .hasMessageContaining(Errors.INVALID_TRANSACTION_TIMEOUT.message());
  }

  @Test
  void oneInvalidRecordFailsItsWholeBatchAndALaterSendBuffersItsRecordBeforeItThrows() {
    configure("cleanup.policy", "compact");
    Producer<byte[], byte[]> producer = transactional();
    List<Exception> errors = new CopyOnWriteArrayList<>();
    Callback callback = (place, error) -> errors.add(error);
    var keyed = new ProducerRecord<>(topic(), 0, new byte[1], new byte[1]);
    producer.beginTransaction();

    var unused = producer.send(keyed, callback);
    unused = producer.send(new ProducerRecord<>(topic(), 0, null, new byte[1]), callback);
    producer.flush();

    assertThat(errors.get(0)).isExactlyInstanceOf(KafkaException.class);
    assertThat(errors.get(1)).isInstanceOf(InvalidRecordException.class);
    assertThatThrownBy(producer::commitTransaction).isInstanceOf(KafkaException.class);
    assertThatThrownBy(() -> producer.send(keyed, callback).get())
        .isExactlyInstanceOf(KafkaException.class)
        .hasCauseInstanceOf(InvalidRecordException.class);
    producer.flush();
    assertThat(errors).hasSize(3).last().isInstanceOf(InvalidRecordException.class);
  }

  @Test
  void aBatchThatIsTooLargeIsSplitAndSentAgain() {
    configure("max.message.bytes", "1000");
    Producer<byte[], byte[]> producer =
        producer(Map.of("transactional.id", topic(), "max.in.flight.requests.per.connection", 1));
    producer.initTransactions();
    producer.beginTransaction();
    String[] values = {"a".repeat(600), "b".repeat(600), "c".repeat(600)};

    write(producer, values);
    producer.commitTransaction();

    assertThat(readUpTo(consumer(null), 4)).containsExactly(values);
  }

  @Test
  void commitSyncRetriesAPartitionThatDoesNotExistUntilItsTimeoutButCommitsTheOthers() {
    Consumer<byte[], byte[]> consumer = member(null);
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>(offset(1));
    offsets.put(new TopicPartition(topic(), 1), new OffsetAndMetadata(1));

    assertThatThrownBy(() -> consumer.commitSync(offsets, Duration.ofMillis(500)))
        .isInstanceOf(TimeoutException.class);

    assertThat(stableOffset(Wait.LIMIT)).isOne();
  }

  @Test
  void aPositionWithALeaderEpochThatTheLogHasNotReachedFailsThePoll() {
    write("first", "second");
    Consumer<byte[], byte[]> consumer = consumer(null);
    readUpTo(consumer, 2);

    consumer.seek(partition(), new OffsetAndMetadata(1, Optional.of(100), ""));

    assertThatThrownBy(() -> readUpTo(consumer, 2)).isInstanceOf(LogTruncationException.class);
  }

  private TopicPartition partition() {
    return new TopicPartition(topic(), 0);
  }

  private Map<TopicPartition, OffsetAndMetadata> offset(long offset) {
    return Map.of(partition(), new OffsetAndMetadata(offset));
  }

  private long stableOffset(Duration timeout) {
    try (Cluster cluster =
        new Cluster(
            connection(),
            platform().admin(connection()),
            config -> platform().consumer(connection(), config, new ByteArrayDeserializer()),
            platform().clock())) {
      return cluster
          .stableOffsets(topic(), List.of(partition()), timeout)
          .get(partition())
          .offset();
    }
  }

  private ProducerRecord<byte[], byte[]> record(String value) {
    return new ProducerRecord<>(topic(), value.getBytes(UTF_8));
  }

  private Producer<byte[], byte[]> producer(Map<String, Object> fixed) {
    Map<String, Object> defaults =
        Map.of(
            "client.id",
            "producer" + clients.size(),
            "linger.ms",
            60_000,
            "max.request.size",
            2 << 20,
            "compression.type",
            "none");
    Producer<byte[], byte[]> producer =
        platform().producer(connection(), connection().clients().producerConfig(defaults, fixed));
    clients.add(() -> producer.close(Duration.ZERO));
    return producer;
  }

  private Producer<byte[], byte[]> transactional() {
    Producer<byte[], byte[]> producer = producer(Map.of("transactional.id", topic()));
    producer.initTransactions();
    return producer;
  }

  private void begin(Producer<byte[], byte[]> producer, String value) {
    producer.beginTransaction();
    write(producer, value);
  }

  private void write(String... values) {
    write(producer(Map.of()), values);
  }

  private void write(Producer<byte[], byte[]> producer, String... values) {
    for (String value : values) {
      var unused = producer.send(record(value), (place, error) -> {});
    }
    producer.flush();
  }

  /** Returns a consumer that has joined the group. */
  private Consumer<byte[], byte[]> member(String instanceId) {
    Consumer<byte[], byte[]> consumer = consumer(instanceId);
    until("the assignment", () -> consumer.poll(POLL) != null && !consumer.assignment().isEmpty());
    return consumer;
  }

  private Consumer<byte[], byte[]> consumer(String instanceId) {
    Map<String, Object> fixed =
        new HashMap<>(
            Map.of(
                "group.id",
                topic(),
                "client.id",
                "consumer" + clients.size(),
                "auto.offset.reset",
                "none",
                "heartbeat.interval.ms",
                100,
                "fetch.max.wait.ms",
                20,
                "metadata.max.age.ms",
                300_000));
    if (instanceId != null) {
      fixed.put("group.instance.id", instanceId);
    }
    Consumer<byte[], byte[]> consumer =
        platform()
            .consumer(
                connection(), connection().clients().consumerConfig(Map.of(), fixed), limiter);
    clients.add(() -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
    consumer.subscribe(
        List.of(topic()),
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            rebalances.add("assigned");
            consumer.seekToBeginning(partitions);
          }

          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            rebalances.add("revoked");
          }
        });
    return consumer;
  }

  private List<String> readUpTo(Consumer<byte[], byte[]> consumer, long offset) {
    List<String> values = new ArrayList<>();
    until(
        "the offset " + offset,
        () -> {
          ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
          records.forEach(record -> values.add(new String(record.value(), UTF_8)));
          OffsetAndMetadata next = records.nextOffsets().get(partition());
          return next != null && next.offset() == offset;
        });
    return values;
  }
}
