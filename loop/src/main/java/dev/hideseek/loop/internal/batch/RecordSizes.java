package dev.hideseek.loop.internal.batch;

import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Computes the size of a record: on the broker, as max.message.bytes counts it, and on the heap.
 */
public final class RecordSizes {
  private static final int BATCH_HEADER = 61;

  /**
   * The bytes for the attributes, the timestamp delta and the offset delta of a batch's first
   * record.
   */
  private static final int FIXED_FIELDS = 3;

  /** Estimates of the heap that the client's objects take for a record, and for each header. */
  private static final int RECORD_OBJECTS = 256;

  private static final int HEADER_OBJECTS = 160;

  private RecordSizes() {}

  /** Estimates the heap that Kafka's client holds for a record, beside its key and value. */
  public static long heapOverheadBytes(Iterable<Header> headers) {
    long bytes = RECORD_OBJECTS;
    for (Header header : headers) {
      bytes += HEADER_OBJECTS + nameAndValue(header);
    }
    return bytes;
  }

  /** Returns the bytes of an uncompressed batch that holds this record alone. */
  public static int serializedBytes(
      byte @Nullable [] key, byte @Nullable [] value, Iterable<Header> headers) {
    int body = FIXED_FIELDS + field(key) + field(value);
    int count = 0;
    for (Header header : headers) {
      body += serializedBytes(header);
      count++;
    }
    body += varint(count);
    return BATCH_HEADER + varint(body) + body;
  }

  public static int serializedBytes(Header header) {
    int name = Utils.utf8Length(header.key());
    return varint(name) + name + field(header.value());
  }

  /** Returns the bytes of a header's name and value, without their length fields. */
  public static int nameAndValue(Header header) {
    return Utils.utf8Length(header.key()) + (header.value() == null ? 0 : header.value().length);
  }

  private static int field(byte @Nullable [] bytes) {
    return bytes == null ? 1 : varint(bytes.length) + bytes.length;
  }

  /** A varint holds seven bits in each byte, and needs one bit for the sign. */
  private static int varint(int length) {
    return (39 - Integer.numberOfLeadingZeros(length)) / 7;
  }
}
