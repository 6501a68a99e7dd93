package dev.hideseek.cli.internal.options;

import dev.hideseek.cli.internal.process.CommandFailure;
import dev.hideseek.cluster.internal.Connection;
import java.time.Duration;
import picocli.CommandLine.Option;

/** How long to wait for Kafka. */
public final class TimeoutOption {
  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      order = 74,
      description =
          "How long to wait for a response from Kafka, or for the next result. Default: 30s.")
  private Duration timeout = Connection.DEFAULT_TIMEOUT;

  public Duration get() {
    if (timeout.isZero()) {
      throw CommandFailure.usage("--timeout must be more than 0");
    }
    return timeout;
  }
}
