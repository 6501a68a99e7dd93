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
  static final Decoded.Invalid TOO_LARGE =
      new Decoded.Invalid(
          ErrorCode.TOO_LARGE,
          "a query may have %s characters and %s levels of nesting"
              .formatted(Limits.VALUE_BYTES, Limits.NESTING));

  boolean isEmptyOrComment() {
    String content = text.stripLeading();
    return !overlong && (content.isEmpty() || content.startsWith("#") || content.startsWith("//"));
  }

  boolean isEmptyRow() {
    return !overlong && text.matches("[\\h,;|]*+");
  }

  boolean startsJson() {
    String content = text.stripLeading();
    return content.startsWith("{") || content.startsWith("[") || content.startsWith("\"{\\");
  }
}
