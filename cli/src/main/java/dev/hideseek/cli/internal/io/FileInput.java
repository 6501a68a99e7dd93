package dev.hideseek.cli.internal.io;

import dev.hideseek.cli.internal.process.CommandFailure;
import dev.hideseek.cli.internal.process.Terminal;
import dev.hideseek.schemas.internal.query.Decoded;
import dev.hideseek.tools.internal.files.Entry;
import dev.hideseek.tools.internal.files.QueryFile;
import dev.hideseek.tools.internal.files.UnreadableFileException;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a query file or standard input, and reports its bad lines as {@code FILE:LINE: message}.
 */
public final class FileInput implements QueryInput {
  private final String name;
  private final InputStream bytes;
  private final BoundedInputStream counted;
  private final long size;
  private final ReadingProgress progress;
  private final QueryFile file;
  private boolean empty = true;
  private boolean expectsKeys;
  private boolean expectsIds;

  public FileInput(String argument, QueryFile.Settings settings, boolean printsData) {
    boolean standardInput = argument.equals("-");
    name = standardInput ? "(standard input)" : argument;
    expectsKeys = settings.keyField() != null;
    expectsIds = settings.idField() != null;
    try {
      File path = new File(argument);
      size = !standardInput && path.isFile() ? path.length() : -1;
      progress = new ReadingProgress(name, size, printsData);
      bytes = standardInput ? System.in : open(path);
      counted = BoundedInputStream.builder().setInputStream(bytes).get();
      file =
          new QueryFile(counted, settings, (line, message) -> report(line, "warning: " + message));
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  @Override
  public @Nullable Entry next() {
    try {
      Entry entry = file.next();
      if (entry == null && empty) {
        Terminal.note(name + ": warning: there are no queries");
      }
      empty = false;
      if (entry != null && entry.decoded() instanceof Decoded.Valid) {
        expectsKeys = expectsKeys && has(entry.key(), "key", entry);
        expectsIds = expectsIds && has(entry.id(), "id", entry);
      }
      progress.update(counted.getCount());
      return entry;
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  /** Skipping shows no progress, so that it does not distort the estimate of the time left. */
  @Override
  public boolean skip(long count) {
    try {
      for (long i = 0; i < count; i++) {
        if (file.next() == null) {
          return false;
        }
        empty = false;
      }
      return true;
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  @Override
  public long digest() {
    return file.digest();
  }

  @Override
  public void report(long line, String message) {
    Terminal.note(name + ":" + line + ": " + message);
  }

  @Override
  public boolean mayWait() throws IOException {
    return size < 0 && bytes.available() == 0;
  }

  @Override
  public void close() {
    progress.close();
  }

  private boolean has(@Nullable String value, String what, Entry entry) {
    if (value == null) {
      report(
          entry.line(),
          "warning: this row has no text or number in the column of --%s-field, so its query gets no %s. Later rows like it are not reported"
              .formatted(what, what));
    }
    return value != null;
  }

  /** A FileInputStream, unlike a channel, also works on a named pipe. */
  private static InputStream open(File path) throws IOException {
    try {
      return new FileInputStream(path);
    } catch (FileNotFoundException e) {
      throw new IOException(
          path.isDirectory()
              ? "it is a folder"
              : path.exists() ? "permission denied" : "no such file",
          e);
    }
  }

  private static CommandFailure unreadable(String name, IOException error) {
    return error instanceof UnreadableFileException unreadable
        ? CommandFailure.usage(name + ":" + unreadable.line() + ": " + error.getMessage())
        : CommandFailure.ofFile("read", name, error);
  }
}
