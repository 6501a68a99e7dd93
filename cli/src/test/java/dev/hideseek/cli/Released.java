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

  /** Returns the file of this name from each release that has one. */
  public static List<Path> files(String name) throws IOException {
    try (Stream<Path> releases = Files.list(Path.of("src/test/resources/released"))) {
      List<Path> files =
          releases.sorted().map(release -> release.resolve(name)).filter(Files::exists).toList();
      assertThat(files).as(name).isNotEmpty();
      return files;
    }
  }

  /** Returns the lines of the file of this name, over all releases. */
  public static List<String> lines(String name) throws IOException {
    List<String> lines = new ArrayList<>();
    for (Path file : files(name)) {
      lines.addAll(Files.readAllLines(file));
    }
    return lines;
  }
}
