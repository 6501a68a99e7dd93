package dev.hideseek.cli.internal.process;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** Ends a command with a status and one line for the user. */
public final class CommandFailure extends RuntimeException {
  private final int status;

  public CommandFailure(int status, @Nullable String message) {
    super(message);
    this.status = status;
  }

  public static CommandFailure usage(@Nullable String message) {
    return new CommandFailure(Exit.USAGE, message);
  }

  /** Says why a file cannot be used, where Java's own message would be only its name. */
  public static CommandFailure ofFile(String verb, Object file, IOException error) {
    String reason =
        error instanceof NoSuchFileException
            ? "no such file or folder"
            : error instanceof AccessDeniedException
                ? "permission denied"
                : error instanceof FileSystemException system
                    ? system.getReason()
                    : error.getMessage();
    return usage("cannot " + verb + " " + file + ": " + reason);
  }

  public int status() {
    return status;
  }
}
