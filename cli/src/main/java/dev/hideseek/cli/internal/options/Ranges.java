package dev.hideseek.cli.internal.options;

import dev.hideseek.cli.internal.process.CommandFailure;

/** Checks the numbers in flags. */
public final class Ranges {

  public static final int LAST_PORT = 65_535;

  private Ranges() {}

  public static int within(String flag, int value, int least, int most) {
    if (value < least || value > most) {
      throw CommandFailure.usage(
          flag + " is " + value + "; it must be from " + least + " to " + most);
    }
    return value;
  }
}
