package dev.hideseek.cli.internal;

import dev.hideseek.cli.internal.io.Terminal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;

/** Closes what a command started, last first, whether it returns or a signal ends it. */
public final class Lifetime {
  private static final Deque<AutoCloseable> OWNED = new ArrayDeque<>();
  private static volatile boolean ending;
  private static volatile boolean signalIsSuccess;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Lifetime::onShutdown, "hideseek-shutdown"));
  }

  private Lifetime() {}

  /** For a service, a signal is the normal way to end. */
  public static void exitZeroOnSignal() {
    signalIsSuccess = true;
  }

  public static synchronized <T extends AutoCloseable> T own(T resource) {
    OWNED.push(resource);
    return resource;
  }

  /** Makes a signal wait for the start, so that a half-started resource leaves nothing behind. */
  public static synchronized <T extends AutoCloseable> T start(Callable<T> starter)
      throws Exception {
    return own(starter.call());
  }

  public static boolean isEnding() {
    return ending;
  }

  static void exit(int status) {
    if (!ending) {
      signalIsSuccess = false;
      closeAll();
      System.exit(status);
    }
  }

  private static void onShutdown() {
    ending = true;
    closeAll();
    if (signalIsSuccess) {
      Runtime.getRuntime().halt(Exit.DONE);
    }
  }

  private static synchronized void closeAll() {
    while (!OWNED.isEmpty()) {
      try {
        OWNED.pop().close();
      } catch (Exception e) {
        Terminal.note("hideseek: could not clean up: " + e.getMessage());
      }
    }
  }
}
