package dev.hideseek.schemas.internal;

import dev.hideseek.schemas.Result;
import dev.hideseek.schemas.Variant;
import org.jspecify.annotations.Nullable;

/**
 * A result as its JSON has it, with the fields that only some variants add. {@link Result} cannot
 * hold them, because its components are released.
 */
public record ResultEvent(Result result, @Nullable Integer ways, @Nullable Boolean caught) {
  /** Returns the event for this result, with {@code caught} if its variant has that field. */
  public static ResultEvent of(Result result, @Nullable Integer ways) {
    boolean targetMoves = result.variant().equals(Variant.MOVING_TARGET.label());
    return new ResultEvent(result, ways, targetMoves ? result.caught() : null);
  }
}
