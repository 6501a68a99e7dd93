package dev.hideseek.schemas;

import static java.util.Objects.requireNonNullElse;

import dev.hideseek.schemas.internal.EventHeaders;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;

/**
 * What the error headers of a dead letter say. A header that is missing reads as empty, or as -1.
 *
 * @param code an {@link ErrorCode#label()}; text, because later releases may add codes
 * @param topic with the partition and the offset, the place of the record that got no result
 * @param originalBytes that record's size if the dead letter was cut, else -1
 */
public record DeadLetter(
    String code, String message, String topic, int partition, long offset, long originalBytes) {
  /** Reads a record of the dead-letter topic, whose key and value are the rejected record's own. */
  public static DeadLetter of(ConsumerRecord<?, ?> record) {
    Headers headers = record.headers();
    return new DeadLetter(
        text(headers, EventHeaders.ERROR_CODE),
        text(headers, EventHeaders.ERROR_MESSAGE),
        text(headers, EventHeaders.ERROR_TOPIC),
        (int) number(headers, EventHeaders.ERROR_PARTITION),
        number(headers, EventHeaders.ERROR_OFFSET),
        number(headers, EventHeaders.ERROR_TRUNCATED));
  }

  /** Tells whether it was cut down to fit its topic. */
  public boolean isCut() {
    return originalBytes >= 0;
  }

  private static String text(Headers headers, String name) {
    return requireNonNullElse(EventHeaders.text(headers, name), "");
  }

  private static long number(Headers headers, String name) {
    try {
      return Long.parseLong(text(headers, name));
    } catch (NumberFormatException e) {
      return -1;
    }
  }
}
