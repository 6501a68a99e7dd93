package dev.hideseek.tools.internal.files;

import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.internal.Decoded;
import dev.hideseek.schemas.internal.Defaults;
import dev.hideseek.schemas.internal.Draft;
import dev.hideseek.schemas.internal.Field;
import dev.hideseek.schemas.internal.Limits;
import dev.hideseek.schemas.internal.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads CSV, TSV and lines of {@code N K [variant]}: one query a row. */
final class TableEntries implements Entries {
  static final List<String> NO_HEADER = List.of("n", "k", "variant");

  /** A quoted cell may span this many lines, so that a stray quote costs only its own. */
  private static final int LINES_IN_A_ROW = 100;

  private static final Pattern OUTER_BLANKS = Pattern.compile("^\\h++|(?<!\\h)\\h++$");

  private final Lines lines;
  private final Separator separator;
  private final List<String> header;
  private final List<Optional<Field>> fields;
  private final Defaults defaults;
  private final Draft draft = new Draft();

  TableEntries(Lines lines, Separator separator, List<String> header, Defaults defaults) {
    this.lines = lines;
    this.separator = separator;
    this.header = header;
    this.fields = header.stream().map(name -> Optional.ofNullable(fieldOf(name))).toList();
    this.defaults = defaults;
  }

  @Override
  public @Nullable Entry next() throws IOException {
    for (Line line; (line = lines.next()) != null; ) {
      if (line.overlong()) {
        return new Entry(line.number(), Line.TOO_LONG);
      }
      // Where the first column is free text, such as an id, it may start with a hash.
      if (line.isEmptyOrComment() && (line.text().isBlank() || !mayStartWithText(line))) {
        continue;
      }
      List<String> cells = row(line);
      if (cells == null) {
        return new Entry(
            line.number(), malformed("a quote is left open, or text follows a closing quote"));
      }
      if (!cells.stream().allMatch(String::isBlank) && !cells.equals(header)) {
        return new Entry(line.number(), query(cells));
      }
    }
    return null;
  }

  /** People write headers as words, such as "Path Format". */
  static @Nullable Field fieldOf(String columnName) {
    return Field.named(trim(columnName).replace(" ", ""));
  }

  static String trim(String cell) {
    boolean plain =
        cell.isEmpty()
            || (Character.isLetterOrDigit(cell.charAt(0))
                && Character.isLetterOrDigit(cell.charAt(cell.length() - 1)));
    return plain ? cell : OUTER_BLANKS.matcher(cell).replaceAll("");
  }

  private boolean mayStartWithText(Line line) throws IOException {
    List<String> cells = separator.split(line.text());
    return fields.get(0).filter(field -> field != Field.ID).isEmpty()
        && (cells == null || cells.size() > 1);
  }

  private @Nullable List<String> row(Line first) throws IOException {
    List<String> cells = separator.split(first.text());
    if (cells != null) {
      return cells;
    }
    StringBuilder text = new StringBuilder(first.text());
    List<Line> borrowed = new ArrayList<>();
    for (Line line;
        borrowed.size() < LINES_IN_A_ROW
            && text.length() < Limits.VALUE_BYTES
            && (line = lines.next()) != null; ) {
      borrowed.add(line);
      text.append('\n').append(line.text());
      if (line.text().contains("\"") && !line.overlong()) {
        cells = separator.split(text.toString());
        if (cells != null) {
          return cells;
        }
      }
    }
    lines.putBack(borrowed);
    return null;
  }

  private Decoded query(List<String> cells) {
    if (cells.size() > fields.size()
        && !cells.subList(fields.size(), cells.size()).stream().allMatch(String::isBlank)) {
      return malformed(
          "the line has "
              + cells.size()
              + " values, but the columns are "
              + Text.excerpt(String.join(", ", header), 200)
              + "; name more in a header, or quote a value that holds a separator");
    }
    draft.clear();
    for (int column = 0; column < Math.min(cells.size(), fields.size()); column++) {
      Field field = fields.get(column).orElse(null);
      String cell = trim(cells.get(column));
      if (field == null || cell.isEmpty()) {
        continue;
      }
      if ((field == Field.N || field == Field.K) && SheetNumbers.isAmbiguous(cell, separator)) {
        return new Decoded.Invalid(
            ErrorCode.INVALID_FIELD,
            field.label()
                + " is "
                + Text.quote(cell)
                + ", which could have decimals or thousands; write it with digits alone");
      }
      draft.set(field, field == Field.ID ? cells.get(column) : SheetNumbers.plain(cell));
    }
    return draft.validate(defaults);
  }

  private static Decoded malformed(String message) {
    return new Decoded.Invalid(ErrorCode.MALFORMED, message);
  }
}
