package dev.hideseek.schemas.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.hideseek.schemas.ErrorCode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Turns any bytes into a query or a coded fault, and never throws. One thread at a time. */
public final class QueryDecoder {
  private static final int REGISTRY_FRAME_BYTES = 5;
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};
  private static final String SHAPE = "a query is one JSON object such as {\"n\":5,\"k\":17}";
  private static final Decoded EMPTY =
      new Decoded.Invalid(ErrorCode.EMPTY, "the value is empty; " + SHAPE);

  private final ReusedParser parsers = new ReusedParser();
  private final QueryObjects objects = new QueryObjects();

  public Decoded decode(@Nullable ByteBuffer value) {
    return decode(value, 0, null);
  }

  public Decoded decode(byte @Nullable [] key, @Nullable ByteBuffer value, Header[] headers) {
    long keyAndHeaderBytes = key == null ? 0 : key.length;
    byte[] eventId = null;
    for (Header header : headers) {
      keyAndHeaderBytes += EventHeaders.size(header);
      if (header.key().equals(EventHeaders.CLOUD_EVENT_ID)) {
        eventId = header.value();
      }
    }
    return decode(value, keyAndHeaderBytes, eventId);
  }

  private Decoded decode(
      @Nullable ByteBuffer value, long keyAndHeaderBytes, byte @Nullable [] eventId) {
    if (value == null) {
      return EMPTY;
    }
    byte[] bytes = value.array();
    int first = value.arrayOffset() + value.position();
    int end = first + value.remaining();
    boolean framed = end - first > REGISTRY_FRAME_BYTES && bytes[first] == 0;
    int start = afterByteOrderMark(bytes, framed ? first + REGISTRY_FRAME_BYTES : first, end);
    while (start < end && ReusedParser.isWhiteSpace(bytes[start])) {
      start++;
    }
    if (start == end) {
      return EMPTY;
    }
    if (end - first > Limits.VALUE_BYTES) {
      return tooLarge("the value has ", end - first, Limits.VALUE_BYTES);
    }
    if (keyAndHeaderBytes > Limits.KEY_AND_HEADER_BYTES) {
      return tooLarge("the key and headers have ", keyAndHeaderBytes, Limits.KEY_AND_HEADER_BYTES);
    }
    try {
      return parse(bytes, start, end, eventId);
    } catch (StreamConstraintsException e) {
      return JsonErrors.TOO_DEEP;
    } catch (IOException e) {
      long place = start - first + parsers.bytesRead();
      return Utf8.isValid(bytes, start, end)
          ? malformed("is not JSON near byte " + place + " (" + JsonErrors.reason(e) + ")")
          : malformed("is not UTF-8");
    }
  }

  private Decoded parse(byte[] bytes, int start, int end, byte @Nullable [] eventId)
      throws IOException {
    JsonParser parser = parsers.open(bytes, start, end);
    if (parser.nextToken() != JsonToken.START_OBJECT) {
      parser.skipChildren();
      return malformed(
          "starts with " + Text.quote(new String(bytes, start, Math.min(end - start, 200), UTF_8)));
    }
    Draft draft = objects.read(parser);
    if (!parsers.atEnd()) {
      return malformed("goes on after the object");
    }
    if (!Utf8.isValid(bytes, start, end)) {
      return malformed("is not UTF-8");
    }
    if (eventId != null) {
      draft.inheritId(new String(eventId, UTF_8));
    }
    return draft.validate(Defaults.OF_EVENTS);
  }

  private static int afterByteOrderMark(byte[] bytes, int start, int end) {
    int after = start + BYTE_ORDER_MARK.length;
    boolean marked =
        after <= end
            && bytes[start] < 0
            && Arrays.equals(bytes, start, after, BYTE_ORDER_MARK, 0, BYTE_ORDER_MARK.length);
    return marked ? after : start;
  }

  private static Decoded tooLarge(String subject, long bytes, int limit) {
    return new Decoded.Invalid(
        ErrorCode.TOO_LARGE, subject + bytes + " bytes; at most " + limit + " are allowed");
  }

  private static Decoded malformed(String finding) {
    return new Decoded.Invalid(ErrorCode.MALFORMED, "the value " + finding + "; " + SHAPE);
  }
}
