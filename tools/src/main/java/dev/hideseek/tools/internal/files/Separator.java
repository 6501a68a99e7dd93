package dev.hideseek.tools.internal.files;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.hideseek.schemas.internal.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What stands between the cells of a row, in the order in which to try them on a header. */
enum Separator {
  TAB('\t'),
  SEMICOLON(';'),
  COMMA(','),
  BAR('|'),
  BLANKS(' ');

  /** A quoted cell may span this many lines, so that a stray quote costs only its own. */
  private static final int LINES_IN_A_ROW = 100;

  private static final CsvFactory CSV = new CsvFactory();
  static final Pattern ANY_BAR = Pattern.compile("[|│┃║]");
  static final Pattern WORD = Pattern.compile("\"([^\"]*+)\"(?!\\H)|\\H++");

  @SuppressWarnings("ImmutableEnumChecker") // A CsvSchema never changes.
  private final CsvSchema schema;

  Separator(char character) {
    schema = CsvSchema.emptySchema().withColumnSeparator(character);
  }

  /** Returns the cells, or none if a quote is left open or is misplaced. */
  List<String> split(String row) {
    if (this == BLANKS) {
      // Where tabs alone part the words, each counts, so that an empty cell cannot shift the rest.
      List<String> cells = row.contains("\t") ? TAB.split(row) : List.of();
      return !cells.isEmpty() && cells.stream().allMatch(cell -> words(cell).size() < 2)
          ? cells.stream().map(String::strip).toList()
          : words(row);
    }
    List<String> cells = new ArrayList<>();
    try (CsvParser parser =
        CSV.createParser(this == BAR ? ANY_BAR.matcher(row).replaceAll("|") : row)) {
      parser.setSchema(schema);
      // Trimming would swallow the tab after an empty cell.
      parser.configure(CsvParser.Feature.TRIM_SPACES, this != TAB);
      for (JsonToken token; (token = parser.nextToken()) != null; ) {
        if (token.isScalarValue()) {
          cells.add(parser.getText());
        }
      }
      return cells;
    } catch (IOException misplacedQuote) {
      return List.of();
    }
  }

  /** Splits the unread line at this index, with the lines in which a quoted cell of it goes on. */
  Row split(Lines lines, int index) throws IOException {
    String text = requireNonNull(lines.peek(index)).text();
    List<String> cells = split(text);
    int span = 1;
    for (Line line;
        cells.isEmpty()
            && text.contains("\"")
            && span <= LINES_IN_A_ROW
            && text.length() < Limits.VALUE_BYTES
            && (line = lines.peek(index + span)) != null;
        span++) {
      text = text + "\n" + line.text();
      cells = line.text().contains("\"") && !line.overlong() ? split(text) : cells;
    }
    return new Row(cells, cells.isEmpty() ? 1 : span);
  }

  record Row(List<String> cells, int lines) {}

  static String unquoted(MatchResult word) {
    return requireNonNullElse(word.group(1), word.group());
  }

  private static List<String> words(String text) {
    return WORD.matcher(text).results().map(Separator::unquoted).toList();
  }
}
