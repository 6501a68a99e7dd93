package dev.hideseek.benchmarks;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How hard and how long the contenders are driven. */
final class Pace {
  @Option(names = "--rounds", description = "Default: 5.")
  private int rounds = 5;

  @Option(
      names = "--rate",
      description = "Queries a second in LATENCY. Default: 5000 on one broker, 200 on several.")
  private @Nullable Integer rate;

  @Option(
      names = "--turn-seconds",
      description = "Default: 2 under a backlog; in LATENCY, 3 on one broker and 5 on several.")
  private @Nullable Integer turnSeconds;

  @Option(
      names = "--warmup-seconds",
      description =
          "The traffic that each contender gets before LATENCY times it. Default: 45 on one broker, 180 on several.")
  private @Nullable Integer warmupSeconds;

  @Option(
      names = "--warmup-rounds",
      description =
          "The untimed turns of each contender in COMPACT, and in LATENCY on several brokers. Default: 3 on one broker, 10 on several.")
  private @Nullable Integer warmupRounds;

  int rounds() {
    return rounds;
  }

  int rate(ClusterShape shape) {
    return requireNonNullElse(rate, shape.isReplicated() ? 200 : 5_000);
  }

  Duration latencyTurn(ClusterShape shape) {
    return Duration.ofSeconds(requireNonNullElse(turnSeconds, shape.isReplicated() ? 5 : 3));
  }

  Duration backlogTurn() {
    return Duration.ofSeconds(requireNonNullElse(turnSeconds, 2));
  }

  Duration warmup(ClusterShape shape) {
    return Duration.ofSeconds(requireNonNullElse(warmupSeconds, shape.isReplicated() ? 180 : 45));
  }

  int warmupRounds(ClusterShape shape) {
    return requireNonNullElse(warmupRounds, shape.isReplicated() ? 10 : 3);
  }
}
