package dev.hideseek.testkit;

import org.awaitility.Awaitility;

/** Waits on a condition, with a limit that only a real fault reaches. */
public final class Wait {
  public static final Duration LIMIT = Duration.ofSeconds(120);

  private Wait() {}

  public static void until(String what, Callable<Boolean> condition) { until(what, LIMIT, condition); }

  public static void until(String what, Duration limit, Callable<Boolean> condition) {
    Awaitility.await(what).dontCatchUncaughtExceptions().pollInSameThread().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(50)).atMost(limit).until(condition);
  }

  /** Returns the answer of an admin call. */
  public static <T> T forAnswer(Future<T> answer) {
    try {
      return answer.get(LIMIT.toSeconds(), SECONDS);
    } catch (ExecutionException | TimeoutException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
