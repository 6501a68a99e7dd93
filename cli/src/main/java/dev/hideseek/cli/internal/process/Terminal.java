package dev.hideseek.cli.internal.process;

import dev.hideseek.schemas.internal.Text;

/** Standard error, for people. The start script tells which streams are terminals. */
public final class Terminal {
  public static final boolean SHOWS_ERRORS = Boolean.getBoolean("hideseek.terminal.err");
  public static final boolean SHOWS_OUTPUT = Boolean.getBoolean("hideseek.terminal.out");

  private Terminal() {}

  /** Prints one line, over any progress bar, with nothing in it that a terminal would obey. */
  public static void note(String line) {
    System.err.println((SHOWS_ERRORS ? "\r\033[K" : "") + Text.escape(line));
  }
}
