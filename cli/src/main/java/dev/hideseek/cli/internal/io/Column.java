package dev.hideseek.cli.internal.io;

import dev.hideseek.schemas.Variant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of {@code --columns}. */
public enum Column {
  ID("id"),
  N("n"),
  K("k"),
  VARIANT("variant"),
  TIME("time"),
  PATH("path"),
  WAYPOINTS("waypoints"),
  ERROR_CODE("errorCode"),
  ERROR_MESSAGE("errorMessage"),
  WAYS("ways", Variant.COUNT_WAYS),
  CAUGHT("caught", Variant.MOVING_TARGET);

  private final String label;

  /** The one variant whose results have this field, or null if all have it. */
  private final @Nullable Variant onlyFor;

  Column(String label) {
    this(label, null);
  }

  Column(String label, @Nullable Variant onlyFor) {
    this.label = label;
    this.onlyFor = onlyFor;
  }

  /** Returns the columns that every variant has, and then this variant's own. */
  public static List<Column> defaults(Variant variant) {
    List<Column> columns = new ArrayList<>(List.of(values()));
    columns.removeIf(column -> column.onlyFor != null && column.onlyFor != variant);
    return columns;
  }

  public static @Nullable Column named(String name) {
    for (Column column : values()) {
      if (column.label.equalsIgnoreCase(name.strip())) {
        return column;
      }
    }
    return null;
  }

  boolean isOnlyFor(String variant) {
    return onlyFor != null && onlyFor.label().equals(variant);
  }

  @Override
  public String toString() {
    return label;
  }
}
