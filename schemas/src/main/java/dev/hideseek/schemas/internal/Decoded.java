package dev.hideseek.schemas.internal;

import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Rejection;
import dev.hideseek.schemas.Source;
import org.jspecify.annotations.Nullable;

/**
 * What some input turned out to be. Bad input is ordinary, so it is a value and not an exception.
 */
public sealed interface Decoded {
  record Valid(Query query) implements Decoded {}

  record Invalid(@Nullable String id, ErrorCode code, String message) implements Decoded {
    public Invalid(ErrorCode code, String message) {
      this(null, code, message);
    }

    public Rejection toRejection(@Nullable Source source) {
      return new Rejection(id, code.label(), message, source);
    }
  }
}
