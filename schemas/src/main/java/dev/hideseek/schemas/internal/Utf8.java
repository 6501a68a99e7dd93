package dev.hideseek.schemas.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;

/** A strict check, as Jackson lets overlong forms through and checks little in what it skips. */
final class Utf8 {
  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  private Utf8() {}

  static boolean isValid(byte[] bytes, int start, int end) {
    return isAscii(bytes, start, end)
        || !UTF_8
            .newDecoder()
            .decode(
                ByteBuffer.wrap(bytes, start, end - start), CharBuffer.allocate(end - start), true)
            .isError();
  }

  private static boolean isAscii(byte[] bytes, int start, int end) {
    long bits = 0;
    int at = start;
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      bits |= (long) EIGHT_BYTES.get(bytes, at);
    }
    for (; at < end; at++) {
      bits |= bytes[at] & 0xff;
    }
    return (bits & HIGH_BITS) == 0;
  }
}
