package dev.hideseek.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.cli.internal.commands.LoadCommand;
import dev.hideseek.cli.internal.options.Environment;
import dev.hideseek.cli.internal.options.Headings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class HelpTest {
  @Test
  void everyCommandShowsAnExampleAndTheManualNamesEveryFlag() throws IOException {
    String manual =
        Files.readString(Path.of("../docs/commands.md"))
            + Files.readString(Path.of("../docs/dead-letters.md"))
            + Files.readString(Path.of("../docs/load-testing.md"))
            + Files.readString(Path.of("../docs/batch-jobs.md"))
            + Files.readString(Path.of("../docs/query-files.md"));
    for (CommandLine command :
        withSubcommands(Main.commandLine(new Environment(Map.of()))).toList()) {
      assertThat(command.getUsageMessage())
          .containsPattern("Example:\\R  .*hideseek ")
          .doesNotContain("${");
      assertThat(manual).contains(command.getCommandName());
      command
          .getCommandSpec()
          .options()
          .forEach(
              option -> assertThat(manual).containsPattern(option.longestName() + "(?![\\w-])"));
    }
  }

  @Test
  void theFlagsOfLoadStandUnderHeadings() {
    CommandLine load = Main.commandLine(new Environment(Map.of())).getSubcommands().get("load");
    for (Headings.Heading heading : LoadCommand.class.getAnnotation(Headings.class).value()) {
      assertThat(load.getUsageMessage())
          .containsPattern("\\R" + heading.text() + ":\\R +" + heading.above() + "\\b");
    }
  }

  private static Stream<CommandLine> withSubcommands(CommandLine command) {
    return Stream.concat(
        Stream.of(command),
        command.getSubcommands().values().stream().flatMap(HelpTest::withSubcommands));
  }
}
