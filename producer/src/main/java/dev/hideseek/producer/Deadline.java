package dev.hideseek.producer;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;

/** The end of a call's timeout, which all the waits of that call share. */
record Deadline(Duration timeout, long startNanos) {
  static Deadline after(Duration timeout) {
    return new Deadline(timeout, System.nanoTime());
  }

  long nanosLeft() {
    return Math.max(0, NANOSECONDS.convert(timeout) - (System.nanoTime() - startNanos));
  }

  boolean hasPassed() {
    return nanosLeft() == 0;
  }
}
