package dev.hideseek.cli.internal.io;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.hideseek.schemas.Outcome;
import dev.hideseek.schemas.internal.EventWriter;
import java.io.IOException;
import java.io.OutputStream;

/** One result or rejection a line, as the topics hold them. */
final class JsonPrinter extends Printer {
  private final JsonGenerator json;

  JsonPrinter(OutputStream out) throws IOException {
    json = JsonLines.open(out);
  }

  @Override
  void write(Outcome outcome) throws IOException {
    EventWriter.write(outcome, json);
    json.writeRaw('\n');
  }

  @Override
  public void flush() throws IOException {
    json.flush();
  }
}
