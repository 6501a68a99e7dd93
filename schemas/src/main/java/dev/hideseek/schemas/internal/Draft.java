package dev.hideseek.schemas.internal;

import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.PathFormat;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Variant;
import org.jspecify.annotations.Nullable;

/**
 * The fields found for one query, in JSON or in a row of a file, and the rules that validate them.
 */
public final class Draft {
  private final FieldValue n = new FieldValue();
  private final FieldValue k = new FieldValue();
  private final FieldValue variant = new FieldValue();
  private final FieldValue pathFormat = new FieldValue();
  private final FieldValue id = new FieldValue();
  private @Nullable String duplicate;

  public void clear() {
    n.clear();
    k.clear();
    variant.clear();
    pathFormat.clear();
    id.clear();
    duplicate = null;
  }

  public void set(Field field, String text) {
    valueToFill(field).set(text);
  }

  /** Returns the holder of this field's value, and notes it if the field was met before. */
  FieldValue valueToFill(Field field) {
    FieldValue value =
        switch (field) {
          case N -> n;
          case K -> k;
          case VARIANT -> variant;
          case PATH_FORMAT -> pathFormat;
          case ID -> id;
        };
    if (value.wasMet()) {
      markDuplicate(field.label());
    }
    return value;
  }

  void markDuplicate(String name) {
    duplicate = name;
  }

  boolean hasPosition() {
    return n.isPresent() || k.isPresent();
  }

  /** Takes the id of the event around this query, unless the query has its own. */
  void inheritId(Draft outer) {
    if (!id.isPresent() && outer.id.isPresent() && (outer.id.isString() || outer.id.isInteger())) {
      id.set(outer.id.text());
      if ("id".equals(outer.duplicate)) {
        markDuplicate("id");
      }
    }
  }

  void inheritId(String outerId) {
    if (!id.isPresent()) {
      id.set(outerId);
    }
  }

  /** Returns the query, or the first error in the order of {@link ErrorCode}. */
  public Decoded validate(Defaults defaults) {
    if (duplicate != null) {
      return invalid(ErrorCode.MALFORMED, duplicate + " is given twice; give it once");
    }
    Variant rules = variant.isPresent() ? namedVariant() : defaults.variant();
    // An unknown variant is reported last. Until then, the standard line stands in for its own.
    int last = (rules == null ? Variant.STANDARD : rules).maxPosition();
    if (!n.isPresent() || !k.isPresent()) {
      String missing = n.isPresent() ? "k is" : k.isPresent() ? "n is" : "n and k are";
      return invalid(
          ErrorCode.MISSING_FIELD,
          missing + " missing; a query needs n and k, each " + range(last));
    }
    int from = n.position();
    int to = k.position();
    if (isNotWhole(from) || isNotWhole(to)) {
      Field field = isNotWhole(from) ? Field.N : Field.K;
      return invalidValue(
          ErrorCode.INVALID_FIELD,
          field,
          field == Field.N ? n : k,
          "a whole number " + range(last));
    }
    if (variant.isPresent() && !variant.isString() && isNotWhole(variant.position())) {
      return invalidValue(ErrorCode.INVALID_FIELD, Field.VARIANT, variant, Variants.CHOICES);
    }
    PathFormat format =
        pathFormat.isPresent() ? Field.pathFormat(pathFormat.text()) : defaults.pathFormat();
    if (format == null) {
      return invalidValue(
          ErrorCode.INVALID_FIELD, Field.PATH_FORMAT, pathFormat, Field.PATH_FORMATS);
    }
    String validId = validId();
    if (validId == null && id.isPresent()) {
      return invalidValue(
          ErrorCode.INVALID_FIELD,
          Field.ID,
          id,
          "a string or an integer of at most " + Query.MAX_ID_LENGTH + " characters");
    }
    boolean nFits = from >= 0 && from <= last;
    if (!nFits || to < 0 || to > last) {
      String also = rules == null ? ", and there is no variant " + variant.describe() : "";
      return invalidValue(
          ErrorCode.OUT_OF_RANGE, nFits ? Field.K : Field.N, nFits ? k : n, range(last) + also);
    }
    if (rules == null) {
      return invalidValue(ErrorCode.UNKNOWN_VARIANT, Field.VARIANT, variant, Variants.CHOICES);
    }
    return new Decoded.Valid(new Query(validId, from, to, rules, format));
  }

  private @Nullable Variant namedVariant() {
    Variant named = Variants.named(variant.text());
    // A problem number may be written like any other whole number, such as 13549.0.
    return named != null ? named : Variants.named(Integer.toString(variant.position()));
  }

  private @Nullable String validId() {
    if (!id.isString() && !id.isInteger()) {
      return null;
    }
    String text = id.text();
    return text.codePointCount(0, text.length()) <= Query.MAX_ID_LENGTH ? text : null;
  }

  private static String range(int last) {
    return "from 0 to " + last;
  }

  private static boolean isNotWhole(int position) {
    return position == WholeNumbers.NOT_A_NUMBER || position == WholeNumbers.FRACTION;
  }

  private Decoded invalidValue(ErrorCode code, Field field, FieldValue found, String allowed) {
    return invalid(code, field.label() + " is " + found.describe() + "; it must be " + allowed);
  }

  private Decoded invalid(ErrorCode code, String message) {
    return new Decoded.Invalid("id".equals(duplicate) ? null : validId(), code, message);
  }
}
