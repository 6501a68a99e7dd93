package dev.hideseek.consumer.internal.delivery;

import dev.hideseek.schemas.internal.EventHeaders;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The size of a record: in Kafka's format 2, which a topic's limit counts, and on the heap. */
public final class RecordSizes {
  private static final int BATCH_HEADER = 61;

  /** A first record's attributes, time delta and offset delta. */
  private static final int FIXED_FIELDS = 3;

  /** About what the client's objects take for a record, and for each of its headers. */
  private static final int RECORD_OBJECTS = 256;

  private static final int HEADER_OBJECTS = 160;

  private RecordSizes() {}

  /** Estimates the heap that Kafka's client holds for a record, beside its key and value. */
  public static long onHeap(Iterable<Header> headers) {
    long bytes = RECORD_OBJECTS;
    for (Header header : headers) {
      bytes += HEADER_OBJECTS + EventHeaders.size(header);
    }
    return bytes;
  }

  /** Returns the bytes of an uncompressed batch that holds this record alone. */
  static int asBatch(byte @Nullable [] key, byte @Nullable [] value, Iterable<Header> headers) {
    int body = FIXED_FIELDS + field(key) + field(value);
    int count = 0;
    for (Header header : headers) {
      body += header(header);
      count++;
    }
    body += varint(count);
    return BATCH_HEADER + varint(body) + body;
  }

  static int header(Header header) {
    int name = Utils.utf8Length(header.key());
    return varint(name) + name + field(header.value());
  }

  private static int field(byte @Nullable [] bytes) {
    return bytes == null ? 1 : varint(bytes.length) + bytes.length;
  }

  /** Seven bits a byte, and one bit for the sign. */
  private static int varint(int length) {
    return (39 - Integer.numberOfLeadingZeros(length)) / 7;
  }
}
