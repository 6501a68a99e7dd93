package dev.hideseek.cli.internal.options;

import dev.hideseek.cli.internal.process.CommandFailure;
import dev.hideseek.schemas.internal.Text;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that says where a consumer group with no committed offsets starts. */
public final class StartFromOption {
  @Option(
      names = "--start-from",
      paramLabel = "WHEN",
      order = 5,
      description =
          "Where to start if the consumer group has no committed offsets: earliest, latest, or a time such as 2026-12-24T18:00:00Z. A new group needs no flag, and starts at the earliest record. If Kafka may have deleted the group's offsets, the command stops and asks for this flag.")
  private @Nullable String startFrom;

  /**
   * Returns the time to start at: {@link Instant#MIN} for earliest, {@link Instant#MAX} for latest,
   * and null if the flag is not given.
   */
  public @Nullable Instant get() {
    if (startFrom == null) {
      return null;
    }
    try {
      return switch (startFrom.toLowerCase(Locale.ROOT)) {
        case "earliest" -> Instant.MIN;
        case "latest" -> Instant.MAX;
        default -> OffsetDateTime.parse(startFrom).toInstant();
      };
    } catch (DateTimeParseException e) {
      throw CommandFailure.usage(
          "--start-from is "
              + Text.quote(startFrom)
              + "; it must be earliest, latest, or an instant with its zone, such as 2026-12-24T18:00:00Z");
    }
  }
}
