package dev.hideseek.cli.internal.commands;

import dev.hideseek.cli.internal.options.BaseCommand;
import dev.hideseek.cli.internal.options.GroupOption;
import dev.hideseek.cli.internal.options.KafkaOptions;
import dev.hideseek.cli.internal.process.Exit;
import dev.hideseek.cli.internal.process.Terminal;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.tools.internal.deadletters.Replay;
import java.util.Locale;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code hideseek dead-letters replay}. */
@Command(
    name = "replay",
    header =
        "Send the dead letters that are now valid queries back to the queries topic, each once.",
    footer = "  hideseek dead-letters replay")
final class ReplayCommand extends BaseCommand {
  @Mixin private KafkaOptions kafka;
  @Mixin private GroupOption group;

  @Override
  protected int run() {
    Connection connection = kafka.connection();
    try {
      Replay.Counts counts =
          new Replay(
                  connection,
                  kafka.topics(),
                  group.get(connection),
                  warning -> Terminal.note("Warning: " + warning))
              .run();
      Terminal.note(
          String.format(
              Locale.ROOT,
              "Replayed %,d; skipped %,d still invalid, %,d cut down and %,d from other topics than %s",
              counts.replayed(),
              counts.stillInvalid(),
              counts.cut(),
              counts.foreign(),
              kafka.topics().queries()));
      return Exit.DONE;
    } catch (KafkaException e) {
      throw connection.explain(e);
    }
  }
}
