package dev.hideseek.schemas.internal;

import dev.hideseek.schemas.PathFormat;
import dev.hideseek.schemas.Variant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The fields of a query, and the spellings of their names and values. */
public enum Field {
  N("n"),
  K("k"),
  VARIANT("variant"),
  PATH_FORMAT("pathFormat"),
  ID("id");

  public static final String VARIANTS = "standard (1697, 13913) or free-teleport (13549)";
  public static final String PATH_FORMATS = "full, waypoints or none";

  private final String label;

  Field(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }

  public static @Nullable Field named(String name) {
    Field field = spelled(name);
    return field != null ? field : spelled(fold(name).replace("_", "").replace("-", ""));
  }

  public static @Nullable Variant variant(String text) {
    // The usual spellings come first, to save folding them.
    return switch (text.equals("standard") || text.equals("free-teleport")
        ? text
        : fold(text).replace('_', '-')) {
      case "standard", "1697", "13913" -> Variant.STANDARD;
      case "free-teleport", "13549" -> Variant.FREE_TELEPORT;
      default -> null;
    };
  }

  public static @Nullable PathFormat pathFormat(String text) {
    return switch (text.equals("full") || text.equals("waypoints") ? text : fold(text)) {
      case "full" -> PathFormat.FULL;
      case "waypoints" -> PathFormat.WAYPOINTS;
      case "none" -> PathFormat.NONE;
      default -> null;
    };
  }

  private static @Nullable Field spelled(String name) {
    return switch (name) {
      case "n" -> N;
      case "k" -> K;
      case "variant" -> VARIANT;
      case "pathFormat", "pathformat" -> PATH_FORMAT;
      case "id" -> ID;
      default -> null;
    };
  }

  static String fold(String text) {
    return text.strip().toLowerCase(Locale.ROOT);
  }
}
