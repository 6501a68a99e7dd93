package dev.hideseek.cli.internal.io;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lays a table out for people, with each column as wide as its widest cell. */
public final class TextTable {
  private TextTable() {}

  /** Columns of numbers stand at the right, and all others at the left. */
  public static List<String> lines(
      List<String> header, List<List<String>> rows, IntPredicate holdsNumbers) {
    List<List<String>> all = Stream.concat(Stream.of(header), rows.stream()).toList();
    int[] widths = new int[header.size()];
    for (List<String> row : all) {
      Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    }
    String format =
        IntStream.range(0, widths.length)
            .mapToObj(
                column ->
                    (holdsNumbers.test(column) ? "%" : "%-") + Math.max(1, widths[column]) + "s")
            .collect(joining("  "));
    return all.stream().map(row -> format.formatted(row.toArray()).stripTrailing()).toList();
  }
}
