package dev.hideseek.cli.internal.io;

import dev.hideseek.cli.internal.process.Exit;
import dev.hideseek.schemas.Rejection;
import dev.hideseek.schemas.internal.ResultEvent;
import java.io.Closeable;
import java.io.Flushable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints outcomes in one format, and keeps the exit status that they add up to. */
public abstract class Printer implements Closeable, Flushable {
  private boolean sawRejection;

  public final void print(Rejection rejection) throws IOException {
    sawRejection = true;
    write(rejection);
  }

  public abstract void print(ResultEvent event) throws IOException;

  public final int status() {
    return sawRejection ? Exit.FAULT_FOUND : Exit.DONE;
  }

  @Override
  public final void close() throws IOException {
    flush();
  }

  abstract void write(Rejection rejection) throws IOException;

  static String spaced(@Nullable List<Integer> positions) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; positions != null && i < positions.size(); i++) {
      text.append(i == 0 ? "" : " ").append((int) positions.get(i));
    }
    return text.toString();
  }
}
