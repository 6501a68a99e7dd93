package dev.hideseek.cli.internal.process;

import dev.hideseek.schemas.internal.Text;
import java.util.Locale;

/** Standard error, for people. The start script tells which streams are terminals. */
public final class Terminal {
  public static final boolean SHOWS_ERRORS = Boolean.getBoolean("hideseek.terminal.err");
  public static final boolean SHOWS_OUTPUT = Boolean.getBoolean("hideseek.terminal.out");

  private Terminal() {}

  /** Prints one line, over any progress bar, with nothing in it that a terminal would obey. */
  public static void note(String line) {
    System.err.println((SHOWS_ERRORS ? "\r\033[K" : "") + Text.escape(line));
  }

  public static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  public static String count(long number, String one, String many) {
    return count(number) + " " + (number == 1 ? one : many);
  }
}
