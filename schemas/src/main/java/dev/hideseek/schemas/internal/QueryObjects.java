package dev.hideseek.schemas.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Finds the query in a JSON object: the object itself, or what its envelope holds. */
public final class QueryObjects {
  private final Draft outermost = new Draft();

  /** Reads the object that the parser has just opened. The draft is valid until the next call. */
  public Draft read(JsonParser parser) throws IOException {
    outermost.clear();
    return read(parser, outermost);
  }

  private static Draft read(JsonParser parser, Draft draft) throws IOException {
    Envelopes envelopes = null;
    // Jackson confirms a name faster than it looks one up, so each is guessed from the one before.
    for (Field guess = Field.N; ; ) {
      boolean guessed = parser.nextFieldName(guess.jsonName());
      String name = parser.currentName();
      if (!parser.hasToken(JsonToken.FIELD_NAME)) {
        break;
      }
      parser.nextToken();
      Field field = guessed ? guess : Field.named(name);
      if (field != null) {
        draft.valueToFill(field).read(parser);
        guess = field.usualSuccessor();
      } else {
        envelopes = envelopes == null ? new Envelopes() : envelopes;
        envelopes.read(Field.fold(name), parser);
      }
    }
    return envelopes == null || draft.hasPosition() ? draft : envelopes.unwrap(draft);
  }

  /** Fields come in any order, so possible contents are kept until the object ends. */
  private static final class Envelopes {
    private boolean hasSchema;
    private boolean hasSpecVersion;
    private @Nullable Draft payload;
    private @Nullable Draft data;

    void read(String name, JsonParser parser) throws IOException {
      switch (name) {
        case "schema" -> hasSchema = true;
        case "specversion" -> hasSpecVersion = true;
        case "payload" -> payload = content(name, parser, payload);
        case "data" -> data = content(name, parser, data);
        default -> {}
      }
      parser.skipChildren();
    }

    Draft unwrap(Draft outer) {
      if (hasSpecVersion && data != null) {
        data.inheritId(outer);
        return data;
      }
      return hasSchema && payload != null ? payload : outer;
    }

    private static Draft content(String name, JsonParser parser, @Nullable Draft earlier)
        throws IOException {
      Draft content =
          parser.isExpectedStartObjectToken()
              ? QueryObjects.read(parser, new Draft())
              : new Draft();
      if (earlier != null) {
        content.markDuplicate(name);
      }
      return content;
    }
  }
}
