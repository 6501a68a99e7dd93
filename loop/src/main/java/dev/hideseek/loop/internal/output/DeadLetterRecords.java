package dev.hideseek.loop.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hideseek.loop.LoopException;
import dev.hideseek.loop.Outcome;
import dev.hideseek.loop.internal.batch.RecordSizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Creates dead-letter records, and truncates them to the size that their topic accepts. */
public final class DeadLetterRecords {
  /** This covers the batch header, the error headers' names and numbers, and a usual error code. */
  private static final int FIXED_BYTES = 360;

  private static final int MIN_MESSAGE_BYTES = 40;

  /** A longer message is truncated first, so that it cannot take the room of the record's value. */
  private static final int MAX_MESSAGE_BYTES = 8 * 1024;

  private DeadLetterRecords() {}

  /** Returns the lowest size limit with which every record of this topic can get a dead letter. */
  public static int maxBytesOfFullyTruncatedRecord(String inputTopic) {
    return FIXED_BYTES + MIN_MESSAGE_BYTES + inputTopic.length();
  }

  /**
   * If necessary, truncates the value, then the record's headers, then the key, then the message.
   */
  static ProducerRecord<byte[], byte[]> create(
      ConsumerRecord<byte[], byte[]> input, Outcome.DeadLetter error, String topic, int limit) {
    byte[] key = input.key();
    byte[] value = input.value();
    String message = truncate(error.message(), MAX_MESSAGE_BYTES);
    List<Header> own = OutputHeaders.withoutErrors(input);
    List<Header> errors = new ArrayList<>(OutputHeaders.errorHeaders(input, error.code(), message));
    int uncompressed = RecordSizes.serializedBytes(key, value, concat(own, errors));
    if (uncompressed + compressionOverhead(uncompressed) > limit) {
      int original =
          length(key) + length(value) + own.stream().mapToInt(RecordSizes::nameAndValue).sum();
      errors.add(OutputHeaders.error("truncated", original));
      int excess =
          RecordSizes.serializedBytes(key, value, concat(own, errors))
              + compressionOverhead(limit)
              - limit;
      int fromValue = Math.min(excess, length(value));
      value = removeLast(value, fromValue);
      excess -= fromValue;
      while (excess > 0 && !own.isEmpty()) {
        excess -= RecordSizes.serializedBytes(own.remove(own.size() - 1));
      }
      int fromKey = Math.min(excess, length(key));
      key = removeLast(key, fromKey);
      excess -= fromKey;
      if (excess > 0) {
        message = truncate(message, Utils.utf8Length(message) - excess);
        if (message.isEmpty()) {
          throw unwritable(
              input.topic(),
              input.partition(),
              input.offset(),
              topic + " takes at most " + limit + " bytes; raise its max.message.bytes");
        }
        errors.set(1, OutputHeaders.error("message", message));
      }
    }
    return new ProducerRecord<>(topic, null, key, value, concat(own, errors));
  }

  static LoopException unwritable(String topic, int partition, long offset, String reason) {
    return new LoopException(
        "cannot write the dead letter for "
            + topic
            + "-"
            + partition
            + " offset "
            + offset
            + ": "
            + reason,
        null);
  }

  /** Compression makes bytes that do not compress a little larger. */
  private static int compressionOverhead(int bytes) {
    return 32 + bytes / 1024;
  }

  /** Returns as many whole characters of the text as fit into this many bytes of UTF-8. */
  private static String truncate(String text, int maxBytes) {
    byte[] bytes = text.getBytes(UTF_8);
    if (bytes.length <= maxBytes) {
      return text;
    }
    int end = Math.max(0, maxBytes);
    while (end > 0 && (bytes[end] & 0xc0) == 0x80) {
      end--;
    }
    return new String(bytes, 0, end, UTF_8);
  }

  private static byte @Nullable [] removeLast(byte @Nullable [] bytes, int count) {
    return bytes == null || count <= 0 ? bytes : Arrays.copyOf(bytes, bytes.length - count);
  }

  private static int length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }

  private static List<Header> concat(List<Header> first, List<Header> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
