package dev.hideseek.cli.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hideseek.schemas.Outcome;
import dev.hideseek.schemas.Rejection;
import dev.hideseek.schemas.Result;
import dev.hideseek.schemas.internal.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;

/** The judge's format: the time, then the path if there is one. */
final class TextPrinter extends Printer {
  private final Writer out;

  TextPrinter(OutputStream out) {
    this.out = new OutputStreamWriter(out, UTF_8);
  }

  @Override
  void write(Outcome outcome) throws IOException {
    if (outcome instanceof Result result) {
      out.append(Integer.toString(result.time())).append('\n');
      List<Integer> positions = result.path() != null ? result.path() : result.waypoints();
      if (positions != null) {
        out.append(spaced(positions)).append('\n');
      }
    } else {
      out.append("error: ").append(Text.escape(((Rejection) outcome).code())).append('\n');
    }
  }

  @Override
  public void flush() throws IOException {
    out.flush();
  }
}
