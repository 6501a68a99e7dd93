package dev.hideseek.cli.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import dev.hideseek.cli.internal.process.Terminal;
import dev.hideseek.schemas.Outcome;
import dev.hideseek.schemas.Rejection;
import dev.hideseek.schemas.Result;
import dev.hideseek.schemas.internal.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.regex.Pattern;

/** One row for each outcome, safe to open in a spreadsheet. */
final class CsvPrinter extends Printer {
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|\\s*+[=+\\-@]");

  private final JsonGenerator csv;

  CsvPrinter(OutputStream out) throws IOException {
    csv =
        new CsvFactory()
            .enable(CsvGenerator.Feature.STRICT_CHECK_FOR_QUOTING)
            .createGenerator(new OutputStreamWriter(out, UTF_8));
    row("id", "n", "k", "variant", "time", "path", "waypoints", "errorCode", "errorMessage");
  }

  @Override
  void write(Outcome outcome) throws IOException {
    String id = asText(requireNonNullElse(outcome.id(), ""));
    if (outcome instanceof Result result) {
      row(
          id,
          result.n(),
          result.k(),
          asText(result.variant()),
          result.time(),
          spaced(result.path()),
          spaced(result.waypoints()),
          "",
          "");
    } else if (outcome instanceof Rejection rejection) {
      row(id, "", "", "", "", "", "", asText(rejection.code()), asText(rejection.message()));
    }
  }

  @Override
  public void flush() throws IOException {
    csv.flush();
  }

  private void row(Object... cells) throws IOException {
    csv.writeStartArray();
    for (Object cell : cells) {
      csv.writeString(cell.toString());
    }
    csv.writeEndArray();
  }

  /** A leading apostrophe keeps a spreadsheet from running the cell as a formula. */
  private static String asText(String cell) {
    String text = FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell;
    return Terminal.SHOWS_OUTPUT ? Text.escape(text) : text;
  }
}
