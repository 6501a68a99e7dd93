package dev.hideseek.tools.internal.files;

import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.internal.Decoded;
import dev.hideseek.schemas.internal.Limits;

/**
 * A line without its end.
 *
 * @param overlong if so, the text is only its start
 */
record Line(long number, String text, boolean overlong) {
  static final Decoded TOO_LONG =
      new Decoded.Invalid(
          ErrorCode.TOO_LARGE,
          "the query is too long; at most " + Limits.VALUE_BYTES + " characters are allowed");

  boolean isEmptyOrComment() {
    String content = text.stripLeading();
    return !overlong && (content.isEmpty() || content.startsWith("#") || content.startsWith("//"));
  }

  boolean startsJson() {
    String content = text.stripLeading();
    return content.startsWith("{") || content.startsWith("[");
  }
}
