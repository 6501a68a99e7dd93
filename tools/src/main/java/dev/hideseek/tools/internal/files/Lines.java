package dev.hideseek.tools.internal.files;

import dev.hideseek.schemas.internal.Limits;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits text at any line end, holds no more of a line than a query may have, and can go back. */
final class Lines {
  private final Reader reader;
  private final char[] buffer = new char[16 * 1024];
  private final StringBuilder text = new StringBuilder();
  private final Deque<Line> returned = new ArrayDeque<>();
  private int at;
  private int filled;
  private long number;
  private boolean afterCarriageReturn;
  private boolean insideOverlongLine;

  Lines(Reader reader) {
    this.reader = reader;
  }

  @Nullable Line next() throws IOException {
    if (!returned.isEmpty()) {
      return returned.pop();
    }
    while (insideOverlongLine) {
      insideOverlongLine = read() == Stop.LIMIT;
    }
    Stop stop = read();
    if (stop == Stop.END_OF_FILE && text.isEmpty()) {
      return null;
    }
    insideOverlongLine = stop == Stop.LIMIT;
    // Files that were joined have byte order marks inside, and old ones end with Ctrl-Z.
    boolean marked = !text.isEmpty() && (text.charAt(0) == '\ufeff' || text.charAt(0) == 0x1a);
    return new Line(++number, text.substring(marked ? 1 : 0), insideOverlongLine);
  }

  /** Makes these lines the next ones again. */
  void putBack(List<Line> lines) {
    for (int i = lines.size() - 1; i >= 0; i--) {
      returned.push(lines.get(i));
    }
  }

  /** Returns all that is unread, for a reader that does not go by lines. */
  Reader rest() throws IOException {
    skipPendingLineFeed();
    StringBuilder head = new StringBuilder();
    returned.forEach(line -> head.append(line.text()).append(line.overlong() ? "" : "\n"));
    head.append(buffer, at, filled - at);
    PushbackReader rest = new PushbackReader(reader, head.length() + 1);
    rest.unread(head.toString().toCharArray());
    return rest;
  }

  private Stop read() throws IOException {
    text.setLength(0);
    skipPendingLineFeed();
    while (fill()) {
      int start = at;
      while (at < filled && buffer[at] != '\n' && buffer[at] != '\r') {
        at++;
      }
      text.append(buffer, start, at - start);
      if (text.length() > Limits.VALUE_BYTES) {
        return Stop.LIMIT;
      }
      if (at < filled) {
        afterCarriageReturn = buffer[at++] == '\r';
        return Stop.LINE_END;
      }
    }
    return Stop.END_OF_FILE;
  }

  private void skipPendingLineFeed() throws IOException {
    if (afterCarriageReturn && fill() && buffer[at] == '\n') {
      at++;
    }
    afterCarriageReturn = false;
  }

  private boolean fill() throws IOException {
    if (at == filled) {
      at = 0;
      filled = Math.max(0, reader.read(buffer));
    }
    return at < filled;
  }

  private enum Stop {
    LINE_END,
    LIMIT,
    END_OF_FILE
  }
}
