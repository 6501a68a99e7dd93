package dev.hideseek.cli.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import dev.hideseek.cli.internal.process.Terminal;
import dev.hideseek.schemas.Rejection;
import dev.hideseek.schemas.Result;
import dev.hideseek.schemas.internal.ResultEvent;
import dev.hideseek.schemas.internal.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One row for each outcome, safe to open in a spreadsheet. */
final class CsvPrinter extends Printer {
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|\\s*+[=+\\-@]");

  private final JsonGenerator csv;
  private final List<Column> columns;
  private final Consumer<String> warnings;

  /** The columns that are left out and have drawn no warning yet. */
  private final Set<Column> leftOut = EnumSet.allOf(Column.class);

  CsvPrinter(OutputStream out, List<Column> columns, Consumer<String> warnings) throws IOException {
    this.columns = columns;
    this.warnings = warnings;
    columns.forEach(leftOut::remove);
    csv =
        new CsvFactory()
            .enable(CsvGenerator.Feature.STRICT_CHECK_FOR_QUOTING)
            .createGenerator(new OutputStreamWriter(out, UTF_8));
    row(column -> column);
  }

  @Override
  public void print(ResultEvent event) throws IOException {
    Result result = event.result();
    warnOfLeftOutColumn(result.variant());
    row(
        column ->
            switch (column) {
              case ID -> asText(result.id());
              case N -> result.n();
              case K -> result.k();
              case VARIANT -> asText(result.variant());
              case TIME -> result.time();
              case PATH -> spaced(result.path());
              case WAYPOINTS -> spaced(result.waypoints());
              case WAYS -> Objects.toString(event.ways(), "");
              case CAUGHT -> Objects.toString(event.caught(), "");
              case ERROR_CODE, ERROR_MESSAGE -> "";
            });
  }

  @Override
  void write(Rejection rejection) throws IOException {
    row(
        column ->
            switch (column) {
              case ID -> asText(rejection.id());
              case ERROR_CODE -> asText(rejection.code());
              case ERROR_MESSAGE -> asText(rejection.message());
              default -> "";
            });
  }

  @Override
  public void flush() throws IOException {
    csv.flush();
  }

  private void warnOfLeftOutColumn(String variant) {
    for (Column column : leftOut) {
      if (column.isOnlyFor(variant)) {
        leftOut.remove(column);
        warnings.accept(
            "the column %s of %s is left out; --columns can add it".formatted(column, variant));
        return;
      }
    }
  }

  private void row(Function<Column, Object> cells) throws IOException {
    csv.writeStartArray();
    for (Column column : columns) {
      csv.writeString(cells.apply(column).toString());
    }
    csv.writeEndArray();
  }

  /** A leading apostrophe keeps a spreadsheet from running the cell as a formula. */
  private static String asText(@Nullable String cell) {
    if (cell == null) {
      return "";
    }
    String text = FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell;
    return Terminal.SHOWS_OUTPUT ? Text.escape(text) : text;
  }
}
