package dev.hideseek.schemas.internal;

import static java.util.Objects.requireNonNullElse;

import dev.hideseek.schemas.ErrorCode;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;

/**
 * What the error headers of a dead letter say. A header that is missing reads as empty, or as -1.
 *
 * @param originalBytes -1 unless the dead letter was cut
 */
public record DeadLetter(
    String code, String message, String topic, int partition, long offset, long originalBytes) {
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

  /** Returns the headers that say why this record got no result. */
  public static List<Header> headers(ConsumerRecord<?, ?> record, ErrorCode code, String message) {
    return List.of(
        EventHeaders.of(EventHeaders.ERROR_CODE, code.label()),
        EventHeaders.of(EventHeaders.ERROR_MESSAGE, message),
        EventHeaders.of(EventHeaders.ERROR_TOPIC, record.topic()),
        EventHeaders.of(EventHeaders.ERROR_PARTITION, record.partition()),
        EventHeaders.of(EventHeaders.ERROR_OFFSET, record.offset()));
  }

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
