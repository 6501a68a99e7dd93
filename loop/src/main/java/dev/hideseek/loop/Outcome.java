package dev.hideseek.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Handler} wants done with a record: {@link #publish} a value, write a {@link
 * #deadLetter}, or {@link #retry} the record later.
 */
public sealed interface Outcome {
  /** Publishes this value to the output topic, with the input record's key and headers. */
  static Publish publish(byte @Nullable [] value) {
    return new Publish(value, null, value, "");
  }

  /**
   * Copies the input record to the dead-letter topic. The copy gets the headers {@code
   * hideseek.error.code}, {@code .message}, {@code .topic}, {@code .partition} and {@code .offset}.
   *
   * @param code the kind of error, such as {@code not-utf-8}. The loop counts dead letters by their
   *     code, so use a few fixed codes.
   * @param message tells a person what is wrong with this record
   */
  static DeadLetter deadLetter(String code, String message) {
    return new DeadLetter(code, message, message.getBytes(UTF_8), null);
  }

  /**
   * Calls the handler for this record again after a pause, which grows from 5 ms to half a second.
   * The later records of its partition wait, and the other partitions go on. The number of retries
   * has no limit.
   *
   * @param reason what the record waits for. The loop logs it, counts a failure, and shows it in
   *     {@link LoopHealth#whyFailing()}. Pass null for a short wait that is no sign of trouble.
   */
  static Retry retry(@Nullable String reason) {
    return new Retry(reason);
  }

  /**
   * A value for the output topic. Create it with {@link Outcome#publish}.
   *
   * @param value the output record's value
   * @param headers the output record's headers. Null stands for the input record's headers, without
   *     {@code kafka_replyTopic}, {@code kafka_replyPartition} and {@code hideseek.error.*}.
   * @param replyValue the value of the reply, if the input record {@linkplain
   *     Loop.Builder#replyTopics asks for one}
   * @param label a name under which {@link LoopCounts#published(String)} counts this record
   */
  @SuppressWarnings("ArrayRecordComponent") // Kafka takes arrays, and outcomes are not compared.
  record Publish(
      byte @Nullable [] value,
      @Nullable List<Header> headers,
      byte @Nullable [] replyValue,
      String label)
      implements Outcome {
    /** Checks that there is a label. */
    public Publish {
      requireNonNull(label, "label");
    }

    /**
     * Returns the same outcome with these headers instead of the input record's. Pass a list, or
     * Kafka's {@code Headers}.
     */
    public Publish withHeaders(Iterable<? extends Header> headers) {
      List<Header> copy = new ArrayList<>();
      headers.forEach(copy::add);
      return new Publish(value, List.copyOf(copy), replyValue, label);
    }
  }

  /**
   * An error for the dead-letter topic. Create it with {@link Outcome#deadLetter}.
   *
   * @param code the kind of error, in 1 to 100 characters
   * @param message tells a person what is wrong with the record
   * @param replyValue the value of the reply, if the input record {@linkplain
   *     Loop.Builder#replyTopics asks for one}; by default it is the message
   * @param replyHeaders the headers of the reply, to which the loop adds {@code hideseek.error.*}.
   *     Null has the same meaning as for {@link Publish}.
   */
  @SuppressWarnings("ArrayRecordComponent") // Kafka takes arrays, and outcomes are not compared.
  record DeadLetter(
      String code,
      String message,
      byte @Nullable [] replyValue,
      @Nullable List<Header> replyHeaders)
      implements Outcome {
    /** Checks the code and the message. */
    public DeadLetter {
      requireNonNull(message, "message");
      if (code.isEmpty() || code.length() > 100) {
        throw new IllegalArgumentException("a dead letter's code must have 1 to 100 characters");
      }
    }
  }

  /**
   * A request to try the record again later. Create it with {@link Outcome#retry}.
   *
   * @param reason what the record waits for, or null if the wait is no sign of trouble
   */
  record Retry(@Nullable String reason) implements Outcome {}
}
