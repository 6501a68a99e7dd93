package dev.hideseek.cluster.internal;

import java.util.Locale;
import java.util.regex.Pattern;

/** Lets a message name a setting as its reader knows it: as a flag, or as a builder's method. */
public final class Wording {
  private static volatile boolean commandLine;

  private Wording() {}

  /** Says that this process is the {@code hideseek} command. */
  public static void forCommandLine() {
    commandLine = true;
  }

  /**
   * Returns the flag for the command, and else the method: {@code instanceId()} for {@code
   * --instance-id}.
   */
  public static String setting(String flag) {
    return choose(
        flag,
        Pattern.compile("-(\\w)")
                .matcher(flag.substring(2))
                .replaceAll(hyphen -> hyphen.group(1).toUpperCase(Locale.ROOT))
            + "()");
  }

  public static String choose(String forTheCommand, String forJava) {
    return commandLine ? forTheCommand : forJava;
  }
}
