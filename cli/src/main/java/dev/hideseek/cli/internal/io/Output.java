package dev.hideseek.cli.internal.io;

import dev.hideseek.cli.internal.process.StandardOutput;
import dev.hideseek.cli.internal.process.Terminal;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** How outcomes are printed. Only CSV has columns. */
public record Output(OutputFormat format, List<Column> columns) {
  /** Returns a printer for standard output. */
  public Printer open() throws IOException {
    OutputStream out = StandardOutput.open();
    return switch (format) {
      case JSON -> new JsonPrinter(out);
      case CSV -> new CsvPrinter(out, columns, Terminal::warn);
      case TEXT -> new TextPrinter(out);
    };
  }
}
