package dev.hideseek.cli.internal.commands;

import dev.hideseek.cli.internal.options.BaseCommand;
import dev.hideseek.cli.internal.process.Exit;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code hideseek completion}. */
@Command(
    name = "completion",
    header = "Print the completion script for bash and zsh.",
    footer = "  source <(hideseek completion)")
public final class CompletionCommand extends BaseCommand {
  @Spec private CommandSpec spec;

  @Override
  protected int run() {
    System.out.print(AutoComplete.bash("hideseek", spec.root().commandLine()));
    return Exit.DONE;
  }
}
