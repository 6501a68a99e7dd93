package dev.hideseek.schemas.internal;

import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.PathFormat;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Variant;
import org.jspecify.annotations.Nullable;

/** The fields found for one query, in JSON or in a row of a file, and the rules that judge them. */
public final class Draft {
  private static final String POSITIONS = "from 0 to " + Query.MAX_POSITION;

  private final FieldValue n = new FieldValue();
  private final FieldValue k = new FieldValue();
  private final FieldValue variant = new FieldValue();
  private final FieldValue pathFormat = new FieldValue();
  private final FieldValue id = new FieldValue();
  private @Nullable String repeated;

  public void clear() {
    n.clear();
    k.clear();
    variant.clear();
    pathFormat.clear();
    id.clear();
    repeated = null;
  }

  public void set(Field field, String text) {
    claim(field).set(text);
  }

  FieldValue claim(Field field) {
    FieldValue value =
        switch (field) {
          case N -> n;
          case K -> k;
          case VARIANT -> variant;
          case PATH_FORMAT -> pathFormat;
          case ID -> id;
        };
    if (value.wasMet()) {
      repeat(field.label());
    }
    return value;
  }

  void repeat(String name) {
    repeated = name;
  }

  boolean hasPosition() {
    return n.isPresent() || k.isPresent();
  }

  /** Takes the id of the event around this query, unless the query has its own. */
  void inheritId(Draft outer) {
    if (!id.isPresent() && outer.id.isPresent() && (outer.id.isString() || outer.id.isInteger())) {
      id.set(outer.id.text());
      if ("id".equals(outer.repeated)) {
        repeat("id");
      }
    }
  }

  void inheritId(String outerId) {
    if (!id.isPresent()) {
      id.set(outerId);
    }
  }

  /** Returns the query, or the first fault in the order of {@link ErrorCode}. */
  public Decoded judge(Defaults defaults) {
    if (repeated != null) {
      return invalid(ErrorCode.MALFORMED, repeated + " is given twice; give it once");
    }
    if (!n.isPresent() || !k.isPresent()) {
      String missing = n.isPresent() ? "k is" : k.isPresent() ? "n is" : "n and k are";
      return invalid(
          ErrorCode.MISSING_FIELD, missing + " missing; a query needs n and k, each " + POSITIONS);
    }
    int from = n.position();
    int to = k.position();
    if (isNotWhole(from) || isNotWhole(to)) {
      Field field = isNotWhole(from) ? Field.N : Field.K;
      return fault(
          ErrorCode.INVALID_FIELD, field, field == Field.N ? n : k, "a whole number " + POSITIONS);
    }
    if (variant.isPresent() && !variant.isString() && isNotWhole(variant.position())) {
      return fault(ErrorCode.INVALID_FIELD, Field.VARIANT, variant, Field.VARIANTS);
    }
    PathFormat format =
        pathFormat.isPresent() ? Field.pathFormat(pathFormat.text()) : defaults.pathFormat();
    if (format == null) {
      return fault(ErrorCode.INVALID_FIELD, Field.PATH_FORMAT, pathFormat, Field.PATH_FORMATS);
    }
    String validId = validId();
    if (validId == null && id.isPresent()) {
      return fault(
          ErrorCode.INVALID_FIELD,
          Field.ID,
          id,
          "a string or an integer of at most " + Query.MAX_ID_LENGTH + " characters");
    }
    if (from < 0 || to < 0) {
      return fault(
          ErrorCode.OUT_OF_RANGE, from < 0 ? Field.N : Field.K, from < 0 ? n : k, POSITIONS);
    }
    Variant rules = variant.isPresent() ? namedVariant() : defaults.variant();
    if (rules == null) {
      return fault(ErrorCode.UNKNOWN_VARIANT, Field.VARIANT, variant, Field.VARIANTS);
    }
    return new Decoded.Valid(new Query(validId, from, to, rules, format));
  }

  private @Nullable Variant namedVariant() {
    Variant named = Field.variant(variant.text());
    // A problem number may be written like any other whole number, such as 13549.0.
    return named != null ? named : Field.variant(Integer.toString(variant.position()));
  }

  private @Nullable String validId() {
    if (!id.isString() && !id.isInteger()) {
      return null;
    }
    String text = id.text();
    return text.codePointCount(0, text.length()) <= Query.MAX_ID_LENGTH ? text : null;
  }

  private static boolean isNotWhole(int position) {
    return position == WholeNumbers.NOT_A_NUMBER || position == WholeNumbers.FRACTION;
  }

  private Decoded fault(ErrorCode code, Field field, FieldValue found, String allowed) {
    return invalid(code, field.label() + " is " + found.describe() + "; it must be " + allowed);
  }

  private Decoded invalid(ErrorCode code, String message) {
    return new Decoded.Invalid("id".equals(repeated) ? null : validId(), code, message);
  }
}
