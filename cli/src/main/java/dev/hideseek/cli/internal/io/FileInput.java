package dev.hideseek.cli.internal.io;

import dev.hideseek.cli.internal.process.CommandFailure;
import dev.hideseek.cli.internal.process.Terminal;
import dev.hideseek.schemas.internal.Defaults;
import dev.hideseek.tools.internal.files.Entry;
import dev.hideseek.tools.internal.files.QueryFile;
import dev.hideseek.tools.internal.files.UnreadableFileException;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A query file or standard input, with its faults reported as {@code FILE:LINE: message}. */
public final class FileInput implements QueryInput {
  private final String name;
  private final InputStream bytes;
  private final long size;
  private final Progress progress;
  private final QueryFile file;
  private boolean empty = true;

  public FileInput(String argument, Defaults defaults, boolean printsData) {
    boolean standardInput = argument.equals("-");
    name = standardInput ? "(standard input)" : argument;
    progress = new Progress("KiB read", printsData);
    try {
      File path = new File(argument);
      size = !standardInput && path.isFile() ? path.length() : -1;
      bytes = standardInput ? System.in : open(path);
      file =
          new QueryFile(
              new Counting(bytes),
              defaults,
              (line, message) -> report(line, "warning: " + message));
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
      return entry;
    } catch (IOException e) {
      throw unreadable(name, e);
    }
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

  private final class Counting extends FilterInputStream {
    private long count;

    Counting(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] into, int offset, int room) throws IOException {
      int read = super.read(into, offset, room);
      count += Math.max(0, read);
      progress.update(count >> 10, size >> 10);
      return read;
    }
  }
}
