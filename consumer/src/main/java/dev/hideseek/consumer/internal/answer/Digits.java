package dev.hideseek.consumer.internal.answer;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Writes a number below a million as decimal text. It builds all six digits in a long and shifts
 * out the leading zeros, because a branch on the number's length is often mispredicted.
 */
final class Digits {
  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long SIX_ZEROS = 0x3030_3030_3030L;
  private static final long LAST_DIGIT = 1L << 40;

  /** For 0 to 999, the value of each digit in a byte of its own, the hundreds first. */
  private static final int[] TRIPLES = new int[1000];

  static {
    for (int i = 0; i < TRIPLES.length; i++) {
      TRIPLES[i] = (i / 100) | ((i / 10 % 10) << 8) | ((i % 10) << 16);
    }
  }

  private Digits() {}

  /** Returns the index after the number. The buffer needs room for eight bytes. */
  static int write(int number, byte[] buffer, int at) {
    long digits = TRIPLES[number / 1000] | ((long) TRIPLES[number % 1000] << 24);
    int leadingZeros = Long.numberOfTrailingZeros(digits | LAST_DIGIT) / Byte.SIZE;
    EIGHT_BYTES.set(buffer, at, (digits | SIX_ZEROS) >>> (leadingZeros * Byte.SIZE));
    return at + 6 - leadingZeros;
  }
}
