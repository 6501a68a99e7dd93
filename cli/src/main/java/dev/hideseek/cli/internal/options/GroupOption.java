package dev.hideseek.cli.internal.options;

import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.consumer.Processor;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The processor's consumer group. */
public final class GroupOption {
  @Option(
      names = "--group",
      paramLabel = "GROUP",
      order = 83,
      description = "The processor's consumer group. Default: hideseek.")
  private @Nullable String group;

  Processor.Builder apply(Processor.Builder processor) {
    return group == null ? processor : processor.group(group.strip());
  }

  public String get(Connection connection) {
    return group != null ? group.strip() : connection.property("group.id", Processor.DEFAULT_GROUP);
  }
}
