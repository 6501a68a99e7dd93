package dev.hideseek.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hideseek.testkit.Wait;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

/** Keeps what is logged until it is closed. The tests' logger writes to standard error. */
final class CapturedLog implements AutoCloseable {
  private final PrintStream original = System.err;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  CapturedLog() {
    System.setErr(new PrintStream(bytes, true, UTF_8));
  }

  String text() {
    return bytes.toString(UTF_8);
  }

  void await(String words) {
    Wait.until("'" + words + "' in the log", () -> text().contains(words));
  }

  @Override
  public void close() {
    System.setErr(original);
  }
}
