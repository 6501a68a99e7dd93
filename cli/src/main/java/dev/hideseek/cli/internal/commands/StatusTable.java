package dev.hideseek.cli.internal.commands;

import static java.util.Objects.requireNonNullElse;

import dev.hideseek.cluster.internal.diagnosis.Finding;
import dev.hideseek.cluster.internal.diagnosis.PipelineStatus;
import dev.hideseek.schemas.internal.Text;
import dev.hideseek.schemas.internal.Words;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A pipeline's status for people: a row for each partition, the verdict, and the findings. */
final class StatusTable {
  private static final String NONE = "-";

  private StatusTable() {}

  static String of(PipelineStatus status) {
    StringBuilder text = new StringBuilder();
    int ownerWidth =
        status.partitions().stream()
            .mapToInt(partition -> owner(partition).length())
            .reduce("OWNER".length(), Math::max);
    String row = "%9s  %11s  %9s  %-" + ownerWidth + "s  %s\n";
    if (!status.partitions().isEmpty()) {
      text.append(row.formatted("PARTITION", "LAG", "OLDEST", "OWNER", "BLOCKED BY"));
      for (PipelineStatus.Partition partition : status.partitions()) {
        text.append(
            row.formatted(
                partition.partition(),
                Words.count(partition.lag()),
                age(partition.oldestSeconds()),
                owner(partition),
                requireNonNullElse(partition.blockedBy(), NONE)));
      }
      text.append('\n');
    }
    text.append("The pipeline is ")
        .append(status.state())
        .append(": lag ")
        .append(Words.count(status.lag()));
    if (status.blocked() > 0) {
      text.append(" (")
          .append(Words.count(status.blocked()))
          .append(" behind an open transaction)");
    }
    text.append(", ").append(Words.count(status.members(), "member", "members")).append(".\n");
    for (Finding finding : status.findings()) {
      // Each sentence has a line of its own, which sets the cure apart from the cause.
      String sentences = Text.escape(finding.message()).replace(". ", ".\n  ");
      text.append('\n').append(finding.code()).append(": ").append(sentences).append(".\n");
    }
    return text.toString();
  }

  private static String owner(PipelineStatus.Partition partition) {
    return Text.escape(requireNonNullElse(partition.owner(), NONE));
  }

  /** Writes an age as the flags take it, such as 1h30m5s. */
  private static String age(@Nullable Double seconds) {
    return seconds == null
        ? NONE
        : Duration.ofSeconds(Math.round(seconds))
            .toString()
            .substring("PT".length())
            .toLowerCase(Locale.ROOT);
  }
}
