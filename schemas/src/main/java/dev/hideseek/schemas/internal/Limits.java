package dev.hideseek.schemas.internal;

/** How large a query record may be. */
public final class Limits {
  public static final int VALUE_BYTES = 256 * 1024;
  public static final int KEY_AND_HEADER_BYTES = 64 * 1024;
  public static final int NESTING = 64;

  private Limits() {}
}
