package dev.hideseek.schemas.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.hideseek.schemas.ErrorCode;
import java.io.IOException;
import java.util.regex.Pattern;

/** Puts Jackson's errors into words for the person who wrote the JSON. */
public final class JsonErrors {
  public static final Decoded.Invalid TOO_DEEP =
      new Decoded.Invalid(
          ErrorCode.TOO_LARGE,
          "the JSON is nested too deeply; at most " + Limits.NESTING + " levels are allowed");

  /** Where Jackson starts to speak of its own settings. */
  private static final Pattern ASIDE =
      Pattern.compile(
          " \\((start marker|for \\w+ starting) at |: enable `| \\(not recognized as one since| \\(consider enabling");

  private JsonErrors() {}

  public static String reason(IOException error) {
    if (error instanceof JsonEOFException) {
      return "it ends too early";
    }
    String message =
        error instanceof JsonProcessingException json
            ? json.getOriginalMessage()
            : error.getMessage();
    return Text.excerpt(ASIDE.split(String.valueOf(message), 2)[0], 200);
  }
}
