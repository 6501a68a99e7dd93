package dev.hideseek.benchmarks;

import java.util.Map;
import java.util.TreeMap;

/** A processing guarantee, with the contenders that run in it. */
enum Mode {
  EXACTLY_ONCE,
  AT_LEAST_ONCE;

  private static final Contender PLAIN_STREAMS =
      Contender.STREAMS.with("processing.guarantee=at_least_once");

  Contender hideseek() {
    return this == EXACTLY_ONCE
        ? Contender.HIDESEEK
        : Contender.HIDESEEK.withFlag("--processing-guarantee=at-least-once");
  }

  /** Each commit makes Streams flush. With fewer than these, a turn could not be timed by them. */
  Contender streamsUnderABacklog() {
    return this == EXACTLY_ONCE ? Contender.STREAMS : PLAIN_STREAMS.with("commit.interval.ms=500");
  }

  /** Returns Streams at the settings that give it its lowest latency, by name. */
  Map<String, Contender> quickestStreams() {
    if (this == AT_LEAST_ONCE) {
      // Results wait for no commit here, so Streams keeps its own rare ones.
      return Map.of(
          "Streams", PLAIN_STREAMS.with("commit.interval.ms=30000", "poll.ms=5", "linger.ms=0"));
    }
    // It is best at 2 ms where cores are free, and at 10 ms where they are busy.
    return new TreeMap<>(
        Map.of(
            "Streams, a commit every 2 ms",
            Contender.STREAMS.with("commit.interval.ms=2", "poll.ms=1"),
            "Streams, a commit every 10 ms",
            Contender.STREAMS.with("commit.interval.ms=10", "poll.ms=5")));
  }

  @Override
  public String toString() {
    return this == EXACTLY_ONCE ? "exactly-once" : "at-least-once";
  }
}
