package dev.hideseek.schemas;

/** Why a record got no result. A record gets the first code that applies. */
public enum ErrorCode {
  /** No value, or only white space. */
  EMPTY("empty"),
  /** Past a limit of size or nesting. */
  TOO_LARGE("too-large"),
  /** Neither one UTF-8 JSON object nor Avro that fits its schema. */
  MALFORMED("malformed"),
  /** No n or no k. */
  MISSING_FIELD("missing-field"),
  /** A wrong type, a fraction, an unknown path format or too long an id. */
  INVALID_FIELD("invalid-field"),
  /** A whole number off the variant's line: see {@link Variant#maxPosition()}. */
  OUT_OF_RANGE("out-of-range"),
  /** No such variant. */
  UNKNOWN_VARIANT("unknown-variant"),
  /** The results topic does not take this result. */
  UNDELIVERABLE("undeliverable");

  private final String label;

  ErrorCode(String label) {
    this.label = label;
  }

  /** Returns the name that events and headers use. */
  public String label() {
    return label;
  }
}
