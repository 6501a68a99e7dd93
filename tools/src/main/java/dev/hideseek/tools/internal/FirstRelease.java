package dev.hideseek.tools.internal;

import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Variant;
import dev.hideseek.schemas.internal.DeadLetter;
import dev.hideseek.schemas.internal.QueryDecoder;
import java.util.Set;

/** Knows the dead letters that 0.1.0 was right to write, although their queries are valid today. */
public final class FirstRelease {
  private static final Set<Variant> VARIANTS = Set.of(Variant.STANDARD, Variant.FREE_TELEPORT);

  private FirstRelease() {}

  /** The decoder must have just read the letter's value as this query. */
  public static boolean explains(DeadLetter letter, Query query, QueryDecoder decoder) {
    ErrorCode forItsForm = decoder.codeInFirstRelease();
    boolean offTheOldLine = Math.max(query.n(), query.k()) > Query.MAX_POSITION;
    ErrorCode forItsVariant = offTheOldLine ? ErrorCode.OUT_OF_RANGE : ErrorCode.UNKNOWN_VARIANT;
    return (forItsForm != null && letter.code().equals(forItsForm.label()))
        || (!VARIANTS.contains(query.variant()) && letter.code().equals(forItsVariant.label()));
  }
}
