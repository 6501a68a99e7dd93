package dev.hideseek.cli.internal.io;

/** The values of {@code --output}. */
public enum OutputFormat {
  JSON,
  CSV,
  TEXT
}
