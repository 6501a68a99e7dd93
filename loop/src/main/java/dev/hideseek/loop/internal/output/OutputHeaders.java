package dev.hideseek.loop.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hideseek.loop.internal.config.HeaderNames;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** Builds the headers of the records that the loop writes. */
final class OutputHeaders {
  private OutputHeaders() {}

  /**
   * Returns the handler's headers or, if it gave none, those that pass on from the input record.
   */
  static List<Header> givenOrCopiedFromInput(
      @Nullable List<Header> fromHandler, ConsumerRecord<?, ?> input) {
    if (fromHandler != null) {
      return fromHandler;
    }
    List<Header> headers = withoutErrors(input);
    headers.removeIf(
        header ->
            header.key().equals(HeaderNames.REPLY_TOPIC)
                || header.key().equals(HeaderNames.REPLY_PARTITION));
    return headers;
  }

  /** Returns the record's headers, except those left from an earlier time as a dead letter. */
  static List<Header> withoutErrors(ConsumerRecord<?, ?> input) {
    List<Header> headers = new ArrayList<>();
    for (Header header : input.headers()) {
      if (!header.key().startsWith(HeaderNames.ERROR_PREFIX)) {
        headers.add(header);
      }
    }
    return headers;
  }

  /** Returns the headers that say which record failed, and why. */
  static List<Header> errorHeaders(ConsumerRecord<?, ?> input, String code, String message) {
    return List.of(
        error("code", code),
        error("message", message),
        error("topic", input.topic()),
        error("partition", input.partition()),
        error("offset", input.offset()));
  }

  static Header error(String name, Object value) {
    return new RecordHeader(HeaderNames.ERROR_PREFIX + name, value.toString().getBytes(UTF_8));
  }
}
