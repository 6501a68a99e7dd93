package dev.hideseek.consumer.internal.loop;

import static java.util.stream.Collectors.joining;

import dev.hideseek.consumer.Health;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The threads' own trouble and the watcher's view from outside, put together. */
record HealthReport(
    boolean isAlive,
    @Nullable String whyNotReady,
    Duration timeFailing,
    long lag,
    long blocked,
    Map<String, String> findings)
    implements Health {
  /** Outlasts one time-out and the attempt after it, so that a passing fault does not show. */
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  /** {@code trouble} is that of the thread that has failed for longest. */
  static Health of(boolean alive, Watcher.Sight sight, Recovery.@Nullable Trouble trouble) {
    long now = System.nanoTime();
    long failing = trouble == null ? 0 : now - trouble.sinceNanos();
    long unanswered = sight.outage() == null ? 0 : now - sight.answeredAtNanos();
    String cause = alive ? sight.outage() : "the threads have stopped";
    if (cause == null && trouble != null && failing >= PATIENCE.toNanos()) {
      cause =
          Stream.concat(Stream.of(trouble.cause()), sight.findings().values().stream())
              .collect(joining("\n"));
    }
    return new HealthReport(
        alive,
        cause,
        Duration.ofNanos(Math.max(failing, unanswered)),
        sight.lag(),
        sight.blocked(),
        sight.findings());
  }
}
