package dev.hideseek.schemas.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.hideseek.schemas.ErrorCode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Turns any bytes into a query or an error code, and never throws. One thread at a time. */
public final class QueryDecoder {
  private static final int REGISTRY_FRAME_BYTES = 5;
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};
  private static final String SHAPE = "a query is one JSON object such as {\"n\":5,\"k\":17}";
  private static final Decoded EMPTY =
      new Decoded.Invalid(ErrorCode.EMPTY, "the value is empty; " + SHAPE);
  private static final Decoded NOT_UTF_8 = malformed("is not UTF-8");
  private static final Decoded NO_JSON_IN_FRAME =
      malformed(
          "starts with a zero byte, as Schema Registry framing does, but no UTF-8 JSON object follows"
              + " (Avro and Protobuf are not read)");

  private final CharsetDecoder utf8 = UTF_8.newDecoder();
  private final CharBuffer discarded = CharBuffer.allocate(1024);
  private final ReusedParser parsers = new ReusedParser();
  private final QueryObjects objects = new QueryObjects(null);
  private @Nullable Draft lastDraft;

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
    lastDraft = null;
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
    Decoded decoded = parse(value, start, eventId);
    boolean isOtherFormat =
        framed
            && lastDraft == null
            && bytes[start] != '{'
            && decoded instanceof Decoded.Invalid invalid
            && invalid.code() == ErrorCode.MALFORMED;
    return isOtherFormat ? NO_JSON_IN_FRAME : decoded;
  }

  /** The JSON begins at {@code start} in the value's array. */
  private Decoded parse(ByteBuffer value, int start, byte @Nullable [] eventId) {
    byte[] bytes = value.array();
    int first = value.arrayOffset() + value.position();
    int end = first + value.remaining();
    Draft draft;
    try {
      JsonParser parser = parsers.open(bytes, start, end);
      parser.nextToken();
      draft = objects.read(parser);
      if (draft == null) {
        String text = new String(bytes, start, Math.min(end - start, 200), UTF_8);
        return malformed("starts with " + Text.quote(text));
      }
      if (!parsers.atEnd()) {
        return malformed("goes on after the object");
      }
    } catch (StreamConstraintsException e) {
      return JsonErrors.TOO_DEEP;
    } catch (IOException e) {
      long place = start - first + parsers.bytesRead();
      return isUtf8(value, start - first)
          ? malformed("is not JSON near byte " + place + " (" + JsonErrors.reason(e) + ")")
          : NOT_UTF_8;
    }
    if (!isUtf8(value, start - first)) {
      return NOT_UTF_8;
    }
    if (eventId != null) {
      draft.inheritId(new String(eventId, UTF_8));
    }
    lastDraft = draft;
    return draft.validate(Defaults.OF_EVENTS);
  }

  /** Jackson lets overlong forms through, and checks little in what it skips. */
  private boolean isUtf8(ByteBuffer value, int skipped) {
    int position = value.position();
    value.position(position + skipped);
    CoderResult result;
    do {
      result = utf8.reset().decode(value, discarded.clear(), true);
    } while (result.isOverflow());
    value.position(position);
    return !result.isError();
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
