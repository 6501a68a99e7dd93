package dev.hideseek.tools.internal.files;

import static java.util.Objects.requireNonNullElse;

import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.internal.Decoded;
import dev.hideseek.schemas.internal.Defaults;
import dev.hideseek.schemas.internal.Field;
import dev.hideseek.schemas.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a file's format from its first lines, and then streams its queries. It looks only as far as
 * the first line that decides, so that a pipe is answered as it comes.
 */
public final class QueryFile implements Entries {
  /** Hears of what is passed over on purpose. */
  public interface Warnings {
    void warn(long line, String message);
  }

  private static final int LINES_TO_DECIDE = 50;
  private static final Pattern ROW_NUMBER_COLUMN = Pattern.compile(" *# *[\\t;,|]");
  private static final Decoded UNDECODABLE =
      new Decoded.Invalid(
          ErrorCode.MALFORMED,
          "the line is not UTF-8 or UTF-16, and its encoding cannot be known; save the file as UTF-8");

  private final Lines lines;
  private final Defaults defaults;
  private final Warnings warnings;
  private final Entries entries;

  public QueryFile(InputStream bytes, Defaults defaults, Warnings warnings) throws IOException {
    this.lines = new Lines(Encodings.open(bytes));
    this.defaults = defaults;
    this.warnings = warnings;
    this.entries = detect();
  }

  @Override
  public @Nullable Entry next() throws IOException {
    Entry entry = entries.next();
    return entry != null && showsUndecodableText(entry.decoded())
        ? new Entry(entry.line(), UNDECODABLE)
        : entry;
  }

  private Entries detect() throws IOException {
    List<Line> seen = new ArrayList<>();
    for (Line line; seen.size() < LINES_TO_DECIDE && (line = lines.next()) != null; ) {
      if (line.text().indexOf('\0') >= 0) {
        throw Encodings.binary(line.number());
      }
      if (line.text().isBlank() && !line.overlong()) {
        continue;
      }
      Entries underHeader = mayBeHeader(line) ? underHeader(line, seen) : null;
      if (underHeader != null) {
        return underHeader;
      }
      if (line.isEmptyOrComment()) {
        continue;
      }
      seen.add(line);
      Separator separator = line.overlong() ? null : separatorOfNumbers(line);
      if (line.startsJson() || separator != null) {
        lines.putBack(seen);
        return separator == null
            ? new JsonEntries(lines, defaults)
            : withoutHeader(separator, seen);
      }
    }
    lines.putBack(seen);
    for (Separator separator : List.of(Separator.TAB, Separator.SEMICOLON, Separator.COMMA)) {
      List<String> cells = seen.isEmpty() ? null : separator.split(seen.get(0).text());
      if (cells != null && cells.size() > 1) {
        refuseIfHeader(seen.get(0), separator);
        return new TableEntries(lines, separator, TableEntries.NO_HEADER, defaults);
      }
    }
    return new TableEntries(lines, Separator.BLANKS, TableEntries.NO_HEADER, defaults);
  }

  private static boolean mayBeHeader(Line line) {
    return !line.overlong()
        && !line.startsJson()
        && (!line.isEmptyOrComment() || ROW_NUMBER_COLUMN.matcher(line.text()).lookingAt());
  }

  /** Returns the table below this line, if it names the columns n and k. */
  private @Nullable Entries underHeader(Line line, List<Line> above) throws IOException {
    String lowered = line.text().toLowerCase(Locale.ROOT);
    if (lowered.indexOf('n') < 0 || lowered.indexOf('k') < 0) {
      return null;
    }
    for (Separator separator :
        List.of(
            Separator.TAB, Separator.SEMICOLON, Separator.COMMA, Separator.BAR, Separator.BLANKS)) {
      List<String> names = requireNonNullElse(separator.split(line.text()), List.<String>of());
      List<Field> fields =
          names.stream().flatMap(name -> Stream.ofNullable(TableEntries.fieldOf(name))).toList();
      // Words apart could as well be a title that speaks of n and k.
      if (fields.contains(Field.N)
          && fields.contains(Field.K)
          && (separator != Separator.BLANKS || fields.size() == names.size())) {
        if (Set.copyOf(fields).size() < fields.size()) {
          throw new UnreadableFileException(
              line.number(), "the header names a column twice; keep one");
        }
        warnOfSkipped(line, names, above);
        return new TableEntries(lines, separator, names, defaults);
      }
    }
    return null;
  }

  private void warnOfSkipped(Line header, List<String> names, List<Line> above) {
    if (!above.isEmpty()) {
      warnings.warn(
          above.get(0).number(),
          "ignoring what stands above the header on line " + header.number());
    }
    List<String> extra =
        names.stream()
            .map(TableEntries::trim)
            .filter(name -> !name.isEmpty() && TableEntries.fieldOf(name) == null)
            .map(Text::quote)
            .toList();
    if (!extra.isEmpty()) {
      warnings.warn(
          header.number(),
          "ignoring the column" + (extra.size() > 1 ? "s " : " ") + String.join(", ", extra));
    }
  }

  private Entries withoutHeader(Separator separator, List<Line> seen) throws IOException {
    if (seen.size() > 1) {
      refuseIfHeader(
          seen.get(seen.size() - 2), separator == Separator.BLANKS ? Separator.TAB : separator);
    }
    return new TableEntries(lines, separator, TableEntries.NO_HEADER, defaults);
  }

  /** Under a header that we do not know, the first two columns need not be n and k. */
  private static void refuseIfHeader(Line line, Separator separator) throws IOException {
    List<String> cells = requireNonNullElse(separator.split(line.text()), List.<String>of());
    if (cells.stream().filter(cell -> !cell.isBlank()).count() > 1
        && cells.stream().noneMatch(SheetNumbers::isNumber)) {
      throw new UnreadableFileException(
          line.number(),
          "the header " + Text.quote(line.text()) + " lacks the column n or k; name them so");
    }
  }

  private static @Nullable Separator separatorOfNumbers(Line line) throws IOException {
    for (Separator separator : Separator.values()) {
      List<String> cells = separator.split(line.text());
      if (cells != null
          && cells.size() > 1
          && SheetNumbers.isNumber(cells.get(0))
          && SheetNumbers.isNumber(cells.get(1))) {
        return separator;
      }
    }
    return null;
  }

  /** Bytes of an unknown encoding do no harm in a title or in a column that is ignored. */
  private static boolean showsUndecodableText(Decoded decoded) {
    String shown =
        decoded instanceof Decoded.Invalid invalid
            ? invalid.id() + invalid.message()
            : ((Decoded.Valid) decoded).query().id();
    return shown != null && shown.contains(Encodings.UNDECODABLE);
  }
}
