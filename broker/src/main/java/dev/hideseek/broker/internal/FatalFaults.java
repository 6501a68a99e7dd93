package dev.hideseek.broker.internal;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import org.apache.kafka.common.utils.Exit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a broker from ending the JVM, which is Kafka's answer to a fault such as a full disk.
 * Kafka's hook for this is global and does not say which broker failed, so each broker's threads
 * inherit its handler from the thread that started it.
 */
final class FatalFaults {
  private static final InheritableThreadLocal<@Nullable Runnable> HANDLER =
      new InheritableThreadLocal<>();

  private FatalFaults() {}

  /** Runs the task on a new thread. A fatal fault there, or on its offspring, runs the handler. */
  static <T> CompletableFuture<T> run(Callable<T> task, Runnable handler) {
    Exit.setHaltProcedure((status, message) -> intercept(status, Runtime.getRuntime()::halt));
    Exit.setExitProcedure((status, message) -> intercept(status, System::exit));
    CompletableFuture<T> done = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              HANDLER.set(handler);
              try {
                done.complete(task.call());
              } catch (Throwable e) {
                done.completeExceptionally(e);
              }
            },
            "hideseek-broker");
    thread.setDaemon(true);
    thread.start();
    return done;
  }

  private static void intercept(int status, IntConsumer asUsual) {
    Runnable handler = HANDLER.get();
    if (handler == null) {
      asUsual.accept(status);
      return;
    }
    handler.run();
    // Kafka does not expect the call to return, and the handler has told of the fault already.
    Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {});
    throw new IllegalStateException("the local broker died");
  }
}
