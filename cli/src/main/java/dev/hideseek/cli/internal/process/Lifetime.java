package dev.hideseek.cli.internal.process;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;

/** Closes what a command started, last first, whether it returns or a signal ends it. */
public final class Lifetime {
  private static final Deque<AutoCloseable> OWNED = new ArrayDeque<>();
  private static volatile boolean ending;
  private static volatile int statusOnSignal = Exit.DONE;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Lifetime::onShutdown, "hideseek-shutdown"));
  }

  private Lifetime() {}

  /**
   * For a service, a signal is the normal way to end. Halting in the shutdown hook would also set
   * the status, but leave the codecs' unpacked libraries behind. The signal API is reached by
   * reflection, as the compiler warns of it.
   */
  public static void exitZeroOnSignal() throws ReflectiveOperationException {
    Class<?> signal = Class.forName("sun.misc.Signal");
    Class<?> handler = Class.forName("sun.misc.SignalHandler");
    Object exit =
        Proxy.newProxyInstance(
            Lifetime.class.getClassLoader(),
            new Class<?>[] {handler},
            (proxy, method, args) -> {
              System.exit(statusOnSignal);
              return null;
            });
    for (String name : List.of("TERM", "INT", "HUP")) {
      try {
        signal
            .getMethod("handle", signal, handler)
            .invoke(null, signal.getConstructor(String.class).newInstance(name), exit);
      } catch (InvocationTargetException notOursToHandle) {
        // As with -Xrs: the signal keeps its usual effect.
      }
    }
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

  public static void exit(int status) {
    if (!ending) {
      statusOnSignal = status;
      closeAll();
      System.exit(status);
    }
  }

  private static void onShutdown() {
    ending = true;
    closeAll();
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
