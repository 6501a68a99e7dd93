package dev.hideseek.cli.internal.io;

import dev.hideseek.cli.internal.process.StandardOutput;
import java.io.IOException;
import java.io.OutputStream;

/** The values of {@code --output}. */
public enum OutputFormat {
  JSON,
  CSV,
  TEXT;

  public Printer open() throws IOException {
    OutputStream out = StandardOutput.open();
    return this == JSON
        ? new JsonPrinter(out)
        : this == CSV ? new CsvPrinter(out) : new TextPrinter(out);
  }
}
