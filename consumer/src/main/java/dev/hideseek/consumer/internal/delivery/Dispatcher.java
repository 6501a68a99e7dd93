package dev.hideseek.consumer.internal.delivery;

import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.consumer.ProcessorException;
import dev.hideseek.consumer.internal.answer.Answer;
import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.Source;
import dev.hideseek.schemas.Topics;
import dev.hideseek.schemas.internal.DeadLetter;
import dev.hideseek.schemas.internal.Decoded;
import dev.hideseek.schemas.internal.EventHeaders;
import dev.hideseek.schemas.internal.EventWriter;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Header;

/**
 * Sends each answer as a result or as a dead letter, replies where that is asked for, and counts.
 * Kafka fails a whole transaction for one record that a topic refuses, so each is checked first.
 */
public final class Dispatcher {
  /** Takes the records of the open transaction. */
  public interface Sender {
    void send(ProducerRecord<byte[], byte[]> record, Delivery delivery);
  }

  private final Topics topics;
  private final OutputLimits limits;
  private final ReplyTopics replies;
  private final Sender sender;
  private final Refusals refusals = new Refusals();
  private SendFailures failures = new SendFailures();
  private Tally tally = new Tally();

  public Dispatcher(Topics topics, OutputLimits limits, ReplyTopics replies, Sender sender) {
    this.topics = topics;
    this.limits = limits;
    this.replies = replies;
    this.sender = sender;
  }

  /** Must come before the records of each poll. */
  public void startPoll() {
    replies.startPoll();
  }

  public void deliver(ConsumerRecord<byte[], ByteBuffer> query, Answer answer) {
    tally.noteTimestamp(query.timestamp());
    if (answer instanceof Answer.Solved solved) {
      deliverResult(query, solved);
    } else {
      deliverDeadLetter(query, ((Answer.Rejected) answer).fault());
    }
  }

  /** Ends a transaction that was committed with these offsets, and returns its counts. */
  public Tally committed(Map<TopicPartition, OffsetAndMetadata> offsets) {
    refusals.forgetBefore(offsets);
    Tally committed = tally;
    tally = new Tally();
    return committed;
  }

  /**
   * Ends a transaction that failed, and makes sure that the next does not fail on the same record.
   * Call it before the producer is closed, since closing fails whatever is still unsent.
   *
   * @throws ProcessorException if a dead letter cannot be written at all
   */
  public void failed() {
    SendFailures.Failure cause = failures.cause();
    failures = new SendFailures();
    tally = new Tally();
    if (cause != null) {
      avoid(cause.delivery(), cause.error());
    }
  }

  private void deliverResult(ConsumerRecord<byte[], ByteBuffer> query, Answer.Solved result) {
    int bytes = RecordSizes.asBatch(query.key(), result.value(), result.headers());
    String refusal = limits.whyResultIsRefused(query.key(), bytes);
    if (refusal == null) {
      refusal = refusals.reason(Delivery.Kind.RESULT, query);
    }
    if (refusal != null) {
      deliverDeadLetter(
          query, new Decoded.Invalid(result.query().id(), ErrorCode.UNDELIVERABLE, refusal));
      return;
    }
    send(
        Delivery.Kind.RESULT,
        query,
        new ProducerRecord<>(topics.results(), null, query.key(), result.value(), result.headers()),
        bytes);
    tally.countResult(result.query().variant());
    if (replies.isWanted(query)) {
      reply(query, result.value(), result.headers());
    }
  }

  private void deliverDeadLetter(ConsumerRecord<byte[], ByteBuffer> query, Decoded.Invalid fault) {
    ProducerRecord<byte[], byte[]> letter =
        DeadLetters.of(query, fault, topics.deadLetters(), limits::deadLetterLimit);
    int bytes = RecordSizes.asBatch(letter.key(), letter.value(), letter.headers());
    send(Delivery.Kind.DEAD_LETTER, query, letter, bytes);
    tally.countDeadLetter(fault.code());
    if (replies.isWanted(query)) {
      Source source =
          new Source(query.topic(), query.partition(), query.offset(), query.timestamp());
      List<Header> headers = EventHeaders.forResult(query.headers().toArray());
      headers.addAll(DeadLetter.headers(query, fault.code(), fault.message()));
      reply(query, EventWriter.toBytes(fault.toRejection(source)), headers);
    }
  }

  private void reply(ConsumerRecord<byte[], ByteBuffer> query, byte[] value, List<Header> headers) {
    int bytes = RecordSizes.asBatch(query.key(), value, headers);
    ReplyTopics.Address address =
        replies.address(query, bytes, refusals.reason(Delivery.Kind.REPLY, query));
    if (address == null) {
      tally.countSkippedReply();
    } else {
      send(
          Delivery.Kind.REPLY,
          query,
          new ProducerRecord<>(address.topic(), address.partition(), query.key(), value, headers),
          bytes);
    }
  }

  private void send(
      Delivery.Kind kind,
      ConsumerRecord<?, ?> query,
      ProducerRecord<byte[], byte[]> record,
      int bytes) {
    sender.send(
        record,
        new Delivery(kind, record.topic(), query.partition(), query.offset(), bytes, failures));
  }

  private void avoid(Delivery delivery, Exception error) {
    boolean tooLarge = error instanceof RecordTooLargeException;
    if (!tooLarge && !(error instanceof InvalidRecordException)) {
      if (delivery.kind() == Delivery.Kind.REPLY
          && !(error instanceof ApplicationRecoverableException)) {
        replies.suspend(delivery.topic(), error);
      }
      return;
    }
    String reason = delivery.topic() + " refused the record: " + Causes.reason(error);
    if (delivery.kind() != Delivery.Kind.DEAD_LETTER) {
      refusals.add(delivery, reason);
      if (tooLarge && delivery.kind() == Delivery.Kind.RESULT) {
        limits.learn(delivery.topic(), delivery.bytes() - 1);
      }
      return;
    }
    int smallest = DeadLetters.smallestLimit(topics.queries());
    if (!tooLarge || delivery.bytes() <= smallest) {
      throw DeadLetters.unwritable(
          topics.queries(), delivery.queryPartition(), delivery.queryOffset(), reason);
    }
    limits.learn(delivery.topic(), Math.max(smallest, delivery.bytes() / 2));
  }
}
