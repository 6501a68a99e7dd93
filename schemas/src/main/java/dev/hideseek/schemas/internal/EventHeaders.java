package dev.hideseek.schemas.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The record headers that hideseek reads or writes, and the rule for copying them to a result. */
public final class EventHeaders {
  public static final String REPLY_TOPIC = "kafka_replyTopic";
  public static final String REPLY_PARTITION = "kafka_replyPartition";
  public static final String CLOUD_EVENT_ID = "ce_id";

  private static final String ERROR = "hideseek.error.";
  public static final String ERROR_CODE = ERROR + "code";
  public static final String ERROR_MESSAGE = ERROR + "message";
  public static final String ERROR_TOPIC = ERROR + "topic";
  public static final String ERROR_PARTITION = ERROR + "partition";
  public static final String ERROR_OFFSET = ERROR + "offset";
  public static final String ERROR_TRUNCATED = ERROR + "truncated";

  /** Confluent's serializers can put the id of the value's schema here. */
  public static final String CONFLUENT_SCHEMA_ID = "__value_schema_id";

  /** Apicurio's serializers describe the value in headers with this prefix. */
  public static final String APICURIO_VALUE = "apicurio.value.";

  private static final Set<String> QUERY_ONLY_HEADERS =
      Set.of("__TypeId__", CONFLUENT_SCHEMA_ID, REPLY_TOPIC, REPLY_PARTITION);

  private EventHeaders() {}

  /** Returns the headers that are copied from a query to its result. */
  public static List<Header> forResult(Header[] ofQuery) {
    if (ofQuery.length == 0) {
      return List.of();
    }
    List<Header> carried = new ArrayList<>(ofQuery.length);
    for (Header header : ofQuery) {
      if (!describesOnlyTheQuery(header.key())) {
        carried.add(header);
      }
    }
    return carried;
  }

  private static boolean describesOnlyTheQuery(String name) {
    return QUERY_ONLY_HEADERS.contains(name)
        || name.equalsIgnoreCase("content-type")
        || name.equalsIgnoreCase("contentType")
        || name.startsWith("ce_")
        || name.startsWith(APICURIO_VALUE)
        || name.startsWith(ERROR);
  }

  /** Returns the headers of a dead-letter record without those that describe the error. */
  public static List<Header> withoutErrors(Headers headers) {
    return Arrays.stream(headers.toArray())
        .filter(header -> !header.key().startsWith(ERROR))
        .toList();
  }

  public static Header of(String name, Object value) {
    return new RecordHeader(name, value.toString().getBytes(UTF_8));
  }

  /** Returns the value of the last header of this name. */
  public static byte @Nullable [] bytes(Headers headers, String name) {
    Header header = headers.lastHeader(name);
    return header == null ? null : header.value();
  }

  public static @Nullable String text(Headers headers, String name) {
    byte[] value = bytes(headers, name);
    return value == null ? null : new String(value, UTF_8);
  }

  /** Returns the size of the name and the value, in bytes. */
  public static int size(Header header) {
    byte[] value = header.value();
    return Utils.utf8Length(header.key()) + (value == null ? 0 : value.length);
  }
}
