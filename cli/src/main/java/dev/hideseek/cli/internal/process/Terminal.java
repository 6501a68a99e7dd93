package dev.hideseek.cli.internal.process;

import dev.hideseek.cli.internal.log.LogSettings;
import dev.hideseek.schemas.internal.Text;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Standard error, for people. The start script tells which streams are terminals. */
public final class Terminal {
  public static final boolean SHOWS_ERRORS = Boolean.getBoolean("hideseek.terminal.err");
  public static final boolean SHOWS_OUTPUT = Boolean.getBoolean("hideseek.terminal.out");

  private Terminal() {}

  /** Tells the user one line: as it is, or as an entry where the log is JSON. */
  public static void note(String line) {
    if (isJson()) {
      log().info(line);
    } else {
      print(line);
    }
  }

  public static void warn(String message) {
    if (speaksThroughLog()) {
      log().warn(message);
    } else {
      print("hideseek: warning: " + message);
    }
  }

  public static void error(@Nullable String message) {
    if (speaksThroughLog()) {
      log().error(message);
    } else {
      print("hideseek: " + message);
    }
  }

  public static boolean isJson() {
    return LogSettings.current().format() == LogSettings.Format.JSON;
  }

  private static boolean speaksThroughLog() {
    return isJson() || LogSettings.current().service();
  }

  private static Logger log() {
    return LoggerFactory.getLogger(LogSettings.NOTES);
  }

  /** Prints over any progress bar, with nothing in the line that a terminal would obey. */
  private static void print(String line) {
    System.err.println((SHOWS_ERRORS ? "\r\033[K" : "") + Text.escape(line));
  }
}
