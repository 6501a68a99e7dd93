package dev.hideseek.tools.internal.files;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.internal.Decoded;
import dev.hideseek.schemas.internal.Defaults;
import dev.hideseek.schemas.internal.JsonErrors;
import dev.hideseek.schemas.internal.Limits;
import dev.hideseek.schemas.internal.QueryObjects;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads JSON line by line, so that a bad line costs only itself, until a value spans lines. */
final class JsonEntries implements Entries {
  private static final Pattern MANY_QUERIES = Pattern.compile("^\\s*\\[|}\\s*\\{");
  private static final Pattern INSIDE_A_VALUE = Pattern.compile("\\s*[\"},]");

  private final Lines lines;
  private final Defaults defaults;
  private final QueryObjects objects = new QueryObjects();
  private final Deque<Entry> ready = new ArrayDeque<>();
  private @Nullable JsonDocument document;
  private boolean atFirstLine = true;

  JsonEntries(Lines lines, Defaults defaults) {
    this.lines = lines;
    this.defaults = defaults;
  }

  @Override
  public @Nullable Entry next() throws IOException {
    while (document == null && ready.isEmpty()) {
      Line line = nextLine();
      if (line == null) {
        return null;
      }
      read(line);
      atFirstLine = false;
    }
    if (document == null) {
      return ready.pop();
    }
    try {
      return document.next();
    } catch (JsonProcessingException e) {
      throw new UnreadableFileException(
          document.line(), fault(e).message() + "; the rest of the file was not read");
    }
  }

  private void read(Line line) throws IOException {
    if (line.overlong()) {
      if (atFirstLine && MANY_QUERIES.matcher(line.text()).find()) {
        readAsDocument(line);
      } else {
        ready.add(new Entry(line.number(), Line.TOO_LONG));
      }
      return;
    }
    JsonDocument ofLine =
        new JsonDocument(new StringReader(line.text()), line.number(), defaults, objects);
    try {
      for (Entry entry; (entry = ofLine.next()) != null; ) {
        ready.add(entry);
      }
    } catch (JsonProcessingException e) {
      ready.clear();
      if (opensDocument(line)) {
        readAsDocument(line);
      } else {
        ready.add(new Entry(line.number(), fault(e)));
      }
    } finally {
      ofLine.release();
    }
  }

  /** Tells the start of an indented value from a line that is only broken. */
  private boolean opensDocument(Line line) throws IOException {
    if (atFirstLine && line.text().stripLeading().startsWith("[")) {
      return true;
    }
    List<Line> following = new ArrayList<>();
    Line next;
    do {
      next = lines.next();
      if (next != null) {
        following.add(next);
      }
    } while (next != null && next.text().isBlank() && following.size() < 10);
    lines.putBack(following);
    return line.startsJson() && next != null && INSIDE_A_VALUE.matcher(next.text()).lookingAt();
  }

  private void readAsDocument(Line first) throws IOException {
    lines.putBack(List.of(first));
    document = new JsonDocument(lines.rest(), first.number(), defaults, objects);
  }

  private @Nullable Line nextLine() throws IOException {
    Line line;
    do {
      line = lines.next();
    } while (line != null && line.isEmptyOrComment());
    return line;
  }

  private static Decoded.Invalid fault(JsonProcessingException error) {
    return error instanceof StreamConstraintsException
        ? new Decoded.Invalid(
            ErrorCode.TOO_LARGE,
            "a query may have "
                + Limits.VALUE_BYTES
                + " characters and "
                + Limits.NESTING
                + " levels of nesting")
        : new Decoded.Invalid(
            ErrorCode.MALFORMED, "this is not JSON (" + JsonErrors.reason(error) + ")");
  }
}
