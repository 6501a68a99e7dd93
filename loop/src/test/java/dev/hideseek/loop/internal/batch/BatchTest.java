package dev.hideseek.loop.internal.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hideseek.loop.internal.batch.SentRecord.Kind;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;

class BatchTest {
  private static final TopicPartition FIRST = new TopicPartition("in", 0);
  private static final TopicPartition SECOND = new TopicPartition("in", 1);

  private final Batch batch = new Batch();

  @Test
  void itsTimeRunsFromItsFirstOpening() {
    assertThat(batch.age(50)).isZero();
    batch.open(100);
    batch.open(120);
    assertThat(batch.age(150)).hasNanos(50);
  }

  @Test
  void eachPartitionsOffsetIsTheLastOneGiven() {
    batch.addInputRecord(input(0, 7, 0));
    batch.addInputRecord(input(1, 3, 0));
    batch.addInputRecord(input(1, 4, 0));
    assertThat(batch.offsets())
        .isEqualTo(Map.of(FIRST, new OffsetAndMetadata(8), SECOND, new OffsetAndMetadata(5)));

    batch.addInputRecord(input(0, 8, 0));
    batch.setOffset(FIRST, new OffsetAndMetadata(11));
    assertThat(batch.offsets()).containsEntry(FIRST, new OffsetAndMetadata(11));
  }

  @Test
  void itsAgeIsThatOfTheOldestRecordWithATimestampAndNeverNegative() {
    Instant now = Instant.ofEpochMilli(5_000);
    batch.addInputRecord(input(0, 0, -1));
    assertThat(batch.oldestRecordAge(now)).isNull();
    batch.addInputRecord(input(0, 1, 9_000));
    assertThat(batch.oldestRecordAge(now)).isZero();
    batch.addInputRecord(input(0, 2, 1_000));
    batch.addInputRecord(input(0, 3, 4_000));
    assertThat(batch.oldestRecordAge(now)).hasSeconds(4);
  }

  @Test
  void aReplyThatTimesOutIsTheCauseUnlessAnOutcomeWasNotWrittenEither() {
    SentRecord reply = send(Kind.REPLY, "replies");
    SentRecord written = send(Kind.OUTPUT, "out");
    SentRecord aborted = send(Kind.OUTPUT, "out");

    written.onCompletion(null, null);
    reply.onCompletion(null, new TimeoutException());
    assertThat(batch.sendFailures().failureThatCausedAbort().record()).isEqualTo(reply);

    aborted.onCompletion(null, new KafkaException("the producer is closed"));
    assertThat(batch.sendFailures().failureThatCausedAbort()).isNull();
  }

  @Test
  void nothingIsSentAfterAFailure() {
    Exception error = new TimeoutException();
    send(Kind.REPLY, "replies").onCompletion(null, error);

    assertThatThrownBy(() -> send(Kind.OUTPUT, "out")).hasCause(error);
  }

  @Test
  void aDeniedTopicIsTheCauseWhicheverRecordGetsTheErrorFirst() {
    Exception denied = new TopicAuthorizationException(Set.of("denied"));
    List.of(send(Kind.OUTPUT, "out"), send(Kind.REPLY, "allowed"), send(Kind.REPLY, "denied"))
        .forEach(sent -> sent.onCompletion(null, denied));

    assertThat(batch.sendFailures().failureThatCausedAbort().record().topic()).isEqualTo("denied");
    assertThat(batch.sendFailures().hasFailed(new TopicPartition("allowed", 0))).isFalse();
    assertThat(batch.sendFailures().hasFailed(new TopicPartition("denied", 0))).isTrue();
  }

  @Test
  void aReplyIsUnacknowledgedUntilItIsWritten() {
    send(Kind.OUTPUT, "out");
    SentRecord reply = send(Kind.REPLY, "replies");
    assertThat(batch.topicsOfUnacknowledgedReplies()).containsExactly("replies");

    reply.onCompletion(null, null);
    assertThat(batch.topicsOfUnacknowledgedReplies()).isEmpty();
  }

  private SentRecord send(Kind kind, String topic) {
    return batch.addSentRecord(kind, input(0, 0, 0), new ProducerRecord<>(topic, 0, null, null), 1);
  }

  private static ConsumerRecord<byte[], byte[]> input(int partition, long offset, long timestamp) {
    return new ConsumerRecord<>(
        "in",
        partition,
        offset,
        timestamp,
        TimestampType.CREATE_TIME,
        0,
        0,
        null,
        null,
        new RecordHeaders(),
        Optional.empty());
  }
}
