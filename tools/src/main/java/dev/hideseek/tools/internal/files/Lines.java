package dev.hideseek.tools.internal.files;

import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import com.fasterxml.jackson.core.util.BufferRecycler;
import dev.hideseek.schemas.internal.Limits;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.input.UnsynchronizedBufferedReader;
import org.jspecify.annotations.Nullable;

/** Splits a file at any line end, and holds no more of a line than a query may have. */
final class Lines {
  /** Stands for bytes that are not of the encoding. It is a noncharacter, which no text holds. */
  static final String UNDECODABLE = "\uffff";

  private final Reader reader;
  private final StringBuilder text = new StringBuilder();
  private final List<Line> peeked = new ArrayList<>();
  private long number;
  private int last;

  Lines(InputStream bytes, @Nullable Charset encoding) throws IOException {
    BufferedInputStream in = new BufferedInputStream(bytes);
    reader =
        new UnsynchronizedBufferedReader(
            new InputStreamReader(
                in,
                (encoding != null ? encoding : unicodeEncoding(in))
                    .newDecoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .onUnmappableCharacter(CodingErrorAction.REPLACE)
                    .replaceWith(UNDECODABLE)));
  }

  @Nullable Line next() throws IOException {
    return peeked.isEmpty() ? read() : peeked.remove(0);
  }

  /** Returns the unread line at this index, or null if the file ends before it. */
  @Nullable Line peek(int index) throws IOException {
    for (Line line; peeked.size() <= index && (line = read()) != null; ) {
      peeked.add(line);
    }
    return index < peeked.size() ? peeked.get(index) : null;
  }

  void skip(int count) {
    peeked.subList(0, count).clear();
  }

  /** Returns the line just read and all that follows it, for a reader that does not go by lines. */
  Reader restFrom(Line first) throws IOException {
    peeked.add(0, first);
    String end = last == '\r' ? "\r" : "\n";
    StringBuilder head = new StringBuilder();
    peeked.forEach(line -> head.append(line.text()).append(line.overlong() ? "" : end));
    PushbackReader rest = new PushbackReader(reader, head.length());
    rest.unread(head.toString().toCharArray());
    return rest;
  }

  private @Nullable Line read() throws IOException {
    while (text.length() > Limits.VALUE_BYTES) {
      readLine();
    }
    readLine();
    if (last < 0 && text.isEmpty()) {
      return null;
    }
    // Files that were joined have byte order marks inside, and old ones end with Ctrl-Z.
    boolean marked = !text.isEmpty() && (text.charAt(0) == '\ufeff' || text.charAt(0) == 0x1a);
    return new Line(++number, text.substring(marked ? 1 : 0), text.length() > Limits.VALUE_BYTES);
  }

  /** Reads up to the next line end, or one character past the limit. */
  private void readLine() throws IOException {
    text.setLength(0);
    while (last >= 0 && text.length() <= Limits.VALUE_BYTES) {
      boolean afterCarriageReturn = last == '\r';
      last = reader.read();
      if (last == '\r' || (last == '\n' && !afterCarriageReturn)) {
        return;
      } else if (last >= 0 && last != '\n') {
        text.append((char) last);
      }
    }
  }

  /** Jackson tells UTF-8, UTF-16 and UTF-32 apart, with or without a byte order mark. */
  private static Charset unicodeEncoding(InputStream in) throws IOException {
    byte[] start = {' ', ' ', ' ', ' '};
    in.mark(start.length);
    in.readNBytes(start, 0, start.length);
    in.reset();
    IOContext context =
        new IOContext(null, null, null, new BufferRecycler(), ContentReference.unknown(), false);
    return Charset.forName(
        new ByteSourceJsonBootstrapper(context, start, 0, start.length)
            .detectEncoding()
            .getJavaName());
  }
}
