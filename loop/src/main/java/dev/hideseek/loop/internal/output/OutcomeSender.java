package dev.hideseek.loop.internal.output;

import dev.hideseek.cluster.internal.LogText;
import dev.hideseek.cluster.internal.TopicMetadata;
import dev.hideseek.loop.LoopException;
import dev.hideseek.loop.Outcome;
import dev.hideseek.loop.internal.batch.Batch;
import dev.hideseek.loop.internal.batch.RecordSizes;
import dev.hideseek.loop.internal.batch.SendFailures;
import dev.hideseek.loop.internal.batch.SentRecord;
import dev.hideseek.loop.internal.config.WorkerConfig;
import dev.hideseek.loop.internal.monitor.RateLimitedWarning;
import dev.hideseek.loop.internal.reply.ReplyAddress;
import dev.hideseek.loop.internal.topics.TopicMetadataCache;
import dev.hideseek.loop.internal.writer.RecordWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends a record's outcome to the output topic or the dead-letter topic, and then its reply.
 *
 * <p>If a topic rejects one record, Kafka fails the whole transaction. So this class checks each
 * record first. An output that cannot be written becomes a dead letter, a dead letter that is too
 * large is truncated, and a reply that cannot be written is skipped. The loop does not start if its
 * dead-letter topic is compacted, so a dead letter needs no key.
 */
public final class OutcomeSender {
  private static final Logger LOG = LoggerFactory.getLogger(OutcomeSender.class);

  private final TopicMetadataCache topics;
  private final RecordWriter writer;

  /** Asks the handler for the dead letter that replaces an output which cannot be written. */
  private final BiFunction<ConsumerRecord<byte[], byte[]>, String, Outcome.DeadLetter>
      onUndeliverable;

  /**
   * The largest record that the producer takes: its {@code max.request.size}, or less on a small
   * heap.
   */
  private final int producerMaxBytes;

  private final String adviceForLargerRecords;

  /**
   * The records that a broker rejected in an earlier attempt. If an ACL hides a topic's {@code
   * max.message.bytes}, this also learns that limit from the rejections.
   */
  private final RejectedRecords rejectedRecords;

  private final RateLimitedWarning skippedReplyWarning;

  /** For each topic with a low size limit, the bytes that were sent since the last flush. */
  private final Map<String, Integer> unflushedBytes = new HashMap<>();

  public OutcomeSender(
      WorkerConfig config,
      TopicMetadataCache topics,
      RecordWriter writer,
      BiFunction<ConsumerRecord<byte[], byte[]>, String, Outcome.DeadLetter> onUndeliverable,
      LongSupplier nanoClock) {
    this.topics = topics;
    this.writer = writer;
    this.onUndeliverable = onUndeliverable;
    producerMaxBytes = config.maxRecordBytes();
    adviceForLargerRecords = config.adviceForLargerRecords();
    rejectedRecords = new RejectedRecords(config.loop().topics().input(), nanoClock);
    skippedReplyWarning = new RateLimitedWarning(LOG, nanoClock);
  }

  /**
   * The outcome must be a {@code Publish} or a {@code DeadLetter}. Each can carry a separate value
   * for the reply. The producer reports each record's result to the batch, through the callback
   * that {@link Batch#addSentRecord} returns.
   */
  public void send(
      ConsumerRecord<byte[], byte[]> input,
      Outcome outcome,
      ReplyAddress replyAddress,
      Batch batch) {
    if (outcome instanceof Outcome.Publish publish) {
      TopicMetadata topic = topics.output();
      // If the handler's headers are null, the input record's are copied, except those about
      // replies and errors.
      List<Header> headers = OutputHeaders.givenOrCopiedFromInput(publish.headers(), input);
      int bytes = RecordSizes.serializedBytes(input.key(), publish.value(), headers);
      String problem = whyUndeliverable(SentRecord.Kind.OUTPUT, topic, input, bytes);
      if (problem == null) {
        var record =
            new ProducerRecord<>(topic.name(), null, input.key(), publish.value(), headers);
        writer.send(record, batch.addSentRecord(SentRecord.Kind.OUTPUT, input, record, bytes));
        // The handler chooses the label, a category by which the counts are broken down.
        batch.counters().countPublished(publish.label());
        sendReply(input, replyAddress, publish.replyValue(), headers, batch);
      } else {
        sendDeadLetter(input, onUndeliverable.apply(input, problem), replyAddress, batch);
      }
    } else {
      sendDeadLetter(input, (Outcome.DeadLetter) outcome, replyAddress, batch);
    }
  }

  /** Returns the size of the largest record that can go to the output topic. */
  public int maxOutputBytes() {
    return maxBytes(topics.output());
  }

  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {
    rejectedRecords.removeCommitted(offsets);
    unflushedBytes.clear();
  }

  /**
   * Remembers the record that a broker rejected as invalid or too large, if there is one. In the
   * next attempt, {@link #whyUndeliverable} then keeps it from being sent. A rejected output
   * becomes a dead letter, a rejected reply is skipped, and a dead letter that was too large is
   * truncated further.
   *
   * @throws LoopException if a rejected dead letter cannot be truncated to fit, which stops the
   *     loop
   */
  public void onAbort(Batch batch) {
    unflushedBytes.clear();
    // One rejected record makes the producer fail many others. This is the rejected one.
    SendFailures.Failure cause = batch.sendFailures().failureThatCausedAbort();
    if (cause != null) {
      rejectedRecords.add(cause.record(), cause.error());
    }
  }

  private void sendDeadLetter(
      ConsumerRecord<byte[], byte[]> input,
      Outcome.DeadLetter deadLetter,
      ReplyAddress replyAddress,
      Batch batch) {
    TopicMetadata topic = topics.deadLetters();
    // This is a copy of the input record with the error in its headers, truncated if it must be.
    var record = DeadLetterRecords.create(input, deadLetter, topic.name(), maxBytes(topic));
    int bytes = RecordSizes.serializedBytes(record.key(), record.value(), record.headers());
    flushIfProducerBatchCouldExceed(topic, bytes);
    writer.send(record, batch.addSentRecord(SentRecord.Kind.DEAD_LETTER, input, record, bytes));
    // The handler chooses the error code, such as "malformed". It is in the headers too.
    batch.counters().countDeadLetter(deadLetter.code());
    if (!(replyAddress instanceof ReplyAddress.None)) {
      List<Header> headers =
          new ArrayList<>(OutputHeaders.givenOrCopiedFromInput(deadLetter.replyHeaders(), input));
      headers.addAll(OutputHeaders.errorHeaders(input, deadLetter.code(), deadLetter.message()));
      sendReply(input, replyAddress, deadLetter.replyValue(), headers, batch);
    }
  }

  private void sendReply(
      ConsumerRecord<byte[], byte[]> input,
      ReplyAddress address,
      byte @Nullable [] value,
      List<Header> headers,
      Batch batch) {
    if (address instanceof ReplyAddress.Undeliverable undeliverable) {
      skipReply(input, undeliverable.topic(), undeliverable.reason(), batch);
    } else if (address instanceof ReplyAddress.Partition to) {
      int bytes = RecordSizes.serializedBytes(input.key(), value, headers);
      String problem = whyUndeliverable(SentRecord.Kind.REPLY, to.topic(), input, bytes);
      if (problem != null) {
        skipReply(input, to.topic().name(), problem, batch);
        return;
      }
      flushIfProducerBatchCouldExceed(to.topic(), bytes);
      var record =
          new ProducerRecord<>(to.topic().name(), to.partition(), input.key(), value, headers);
      batch.addReplyPartition(to.topic(), to.partition());
      writer.send(record, batch.addSentRecord(SentRecord.Kind.REPLY, input, record, bytes));
    }
  }

  private void skipReply(ConsumerRecord<?, ?> input, String topic, String reason, Batch batch) {
    batch.counters().countSkippedReply();
    skippedReplyWarning.warn(
        "Skipped the reply to "
            + LogText.quote(topic)
            + " for "
            + input.topic()
            + "-"
            + input.partition()
            + " offset "
            + input.offset()
            + ": "
            + reason);
  }

  /** Returns null if the topic can be expected to accept the record. */
  private @Nullable String whyUndeliverable(
      SentRecord.Kind kind, TopicMetadata topic, ConsumerRecord<byte[], ?> input, int bytes) {
    int maxBytes = maxBytes(topic);
    if (bytes > maxBytes) {
      boolean isProducerLimit = maxBytes == producerMaxBytes;
      return (kind == SentRecord.Kind.REPLY ? "the reply has " : "the output record has ")
          + bytes
          + " bytes, but "
          + (isProducerLimit ? "the producer" : topic.name())
          + " accepts at most "
          + maxBytes
          + " bytes; "
          + (isProducerLimit ? adviceForLargerRecords : "raise the topic's max.message.bytes");
    }
    if (topic.compacted() && input.key() == null) {
      return "the record has no key, but " + topic.name() + " is compacted and needs one";
    }
    return rejectedRecords.reason(kind, input, bytes);
  }

  /**
   * The producer's {@code batch.size} is chosen for the output topic. A topic with a lower limit
   * would reject a full producer batch, so this flushes before one can get that large.
   */
  private void flushIfProducerBatchCouldExceed(TopicMetadata topic, int bytes) {
    int maxBytes = maxBytes(topic);
    if (maxBytes < maxOutputBytes()
        && unflushedBytes.merge(topic.name(), bytes, Integer::sum) > maxBytes / 2) {
      writer.flush();
      unflushedBytes.clear();
      unflushedBytes.put(topic.name(), bytes);
    }
  }

  private int maxBytes(TopicMetadata topic) {
    return Math.min(rejectedRecords.configuredOrLearnedMaxBytes(topic), producerMaxBytes);
  }
}
