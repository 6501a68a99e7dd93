package dev.hideseek.cli.internal.process;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CountDownLatch;

/** Lets a command that a signal ends write what it has, before the JVM exits. */
public final class Interruption implements AutoCloseable {
  /** The JVM exits after this long even if the command is stuck, as on a pipe that nobody reads. */
  private static final long MOST_SECONDS = 10;

  private final CountDownLatch finished = new CountDownLatch(1);

  /** What the command started before this stays open until it has finished. */
  public Interruption() {
    Lifetime.<AutoCloseable>own(
        () -> {
          if (!finished.await(MOST_SECONDS, SECONDS)) {
            Terminal.error("the reports could not be written in time");
          }
        });
  }

  /** Lets the JVM exit. */
  @Override
  public void close() {
    finished.countDown();
  }
}
