package dev.hideseek.consumer.internal.answer;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.hideseek.schemas.Query;

/**
 * The text ",0,1,2,…,100000" and its reverse, rendered once, so that a walk of any length is one
 * array copy. Every method writes into a buffer and returns the index after what it wrote.
 */
final class NumberLine {
  private static final int LAST = Query.MAX_POSITION;

  /** Where each position's comma stands in the rising text. */
  private static final int[] STARTS = new int[LAST + 2];

  static {
    for (int position = 0, width = 2, wider = 10; position <= LAST; position++) {
      if (position == wider) {
        width++;
        wider *= 10;
      }
      STARTS[position + 1] = STARTS[position] + width;
    }
  }

  /** The bytes of the longest walk. */
  static final int LENGTH = STARTS[LAST + 1];

  private static final byte[] RISING = new byte[LENGTH];
  private static final byte[] FALLING = new byte[LENGTH];

  static {
    for (int position = 0; position <= LAST; position++) {
      byte[] text = ("," + position).getBytes(US_ASCII);
      System.arraycopy(text, 0, RISING, STARTS[position], text.length);
      System.arraycopy(text, 0, FALLING, LENGTH - STARTS[position + 1], text.length);
    }
  }

  private NumberLine() {}

  /** Writes the positions after {@code from}, up to and with {@code to}, each after a comma. */
  static int writeWalk(int from, int to, byte[] buffer, int at) {
    int start = to > from ? STARTS[from + 1] : LENGTH - STARTS[from];
    int end = to > from ? STARTS[to + 1] : LENGTH - STARTS[to];
    System.arraycopy(to > from ? RISING : FALLING, start, buffer, at, end - start);
    return at + end - start;
  }
}
