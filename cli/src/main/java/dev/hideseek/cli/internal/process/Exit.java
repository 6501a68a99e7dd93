package dev.hideseek.cli.internal.process;

/** The exit statuses. The JVM adds 130 and 143 for signals. */
public final class Exit {
  public static final int DONE = 0;
  public static final int FAULT_FOUND = 1;
  public static final int USAGE = 2;
  public static final int KAFKA = 3;
  public static final int CANNOT_GO_ON = 4;
  public static final int TOO_SLOW = 5;

  private Exit() {}
}
