package dev.hideseek.cli.internal.options;

import dev.hideseek.cli.internal.io.FileInput;
import dev.hideseek.cli.internal.io.QueryInput;
import dev.hideseek.schemas.internal.Defaults;
import picocli.CommandLine.Command;

/** How a query file is read. */
@Command
public final class FileOptions {
  /** Opens a file, or standard input for {@code -}. */
  public QueryInput open(String file, Defaults defaults, boolean printsData) {
    return new FileInput(file, defaults, printsData);
  }
}
