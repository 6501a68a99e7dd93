package dev.hideseek.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the releases offered and wrote. The files were taken from their builds, and never change.
 */
public final class Released {
  private Released() {}

  /** Returns the lines of the file of this name, over all releases. */
  public static List<String> lines(String file) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> releases = Files.list(Path.of("src/test/resources/released"))) {
      for (Path release : releases.sorted().toList()) {
        lines.addAll(Files.readAllLines(release.resolve(file)));
      }
    }
    assertThat(lines).as(file).isNotEmpty();
    return lines;
  }
}
