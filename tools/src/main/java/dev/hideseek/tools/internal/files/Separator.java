package dev.hideseek.tools.internal.files;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What stands between the cells of a row, in the order in which to try them. */
enum Separator {
  BLANKS(' '),
  TAB('\t'),
  SEMICOLON(';'),
  COMMA(','),
  BAR('|');

  private static final Pattern RUN_OF_BLANKS = Pattern.compile("\\h+");

  private final char character;

  Separator(char character) {
    this.character = character;
  }

  /** Returns the cells, or null if a quote is left open or is misplaced. */
  @Nullable List<String> split(String row) throws IOException {
    return this == BLANKS ? words(row) : Csv.split(row, character);
  }

  /** Where tabs alone part the words, each counts, so that an empty cell cannot shift the rest. */
  private static List<String> words(String row) {
    if (row.indexOf('\t') >= 0) {
      List<String> cells = Stream.of(row.split("\t")).map(String::strip).toList();
      if (cells.stream().noneMatch(cell -> RUN_OF_BLANKS.matcher(cell).find())) {
        return cells;
      }
    }
    return RUN_OF_BLANKS.splitAsStream(row).filter(cell -> !cell.isEmpty()).toList();
  }

  /** Apart, so that lines of plain numbers do not wait for Jackson to load. */
  private static final class Csv {
    private static final CsvFactory FACTORY = new CsvFactory();

    static @Nullable List<String> split(String row, char separator) throws IOException {
      List<String> cells = new ArrayList<>();
      try (CsvParser parser = FACTORY.createParser(row)) {
        parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
        // Trimming would swallow the tab after an empty cell.
        parser.configure(CsvParser.Feature.TRIM_SPACES, separator != '\t');
        for (JsonToken token; (token = parser.nextToken()) != null; ) {
          if (token.isScalarValue()) {
            cells.add(parser.getText());
          }
        }
        return cells;
      } catch (JsonProcessingException e) {
        return null;
      }
    }
  }
}
