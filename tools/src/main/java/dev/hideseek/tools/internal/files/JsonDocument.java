package dev.hideseek.tools.internal.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.internal.Decoded;
import dev.hideseek.schemas.internal.Defaults;
import dev.hideseek.schemas.internal.Limits;
import dev.hideseek.schemas.internal.QueryObjects;
import dev.hideseek.schemas.internal.ReusedParser;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** Reads objects and arrays of objects, however they are laid out, up to the first syntax error. */
final class JsonDocument {
  private static final JsonFactory JSON = factory();

  private final JsonParser parser;
  private final long linesBefore;
  private final Defaults defaults;
  private final QueryObjects objects;

  JsonDocument(Reader text, long firstLine, Defaults defaults, QueryObjects objects)
      throws IOException {
    this.parser = JSON.createParser(text);
    this.linesBefore = firstLine - 1;
    this.defaults = defaults;
    this.objects = objects;
  }

  @Nullable Entry next() throws IOException {
    JsonToken token = parser.nextToken();
    while (token == JsonToken.END_ARRAY
        || (token == JsonToken.START_ARRAY && parser.getParsingContext().getParent().inRoot())) {
      token = parser.nextToken();
    }
    if (token == null) {
      return null;
    }
    JsonLocation start = parser.currentTokenLocation();
    Decoded decoded;
    if (token == JsonToken.START_OBJECT) {
      decoded = objects.read(parser).validate(defaults);
    } else {
      parser.skipChildren();
      decoded =
          new Decoded.Invalid(
              ErrorCode.MALFORMED, "this is not a JSON object such as {\"n\":5,\"k\":17}");
    }
    boolean overlong =
        parser.currentLocation().getCharOffset() - start.getCharOffset() > Limits.VALUE_BYTES;
    return new Entry(linesBefore + start.getLineNr(), overlong ? Line.TOO_LONG : decoded);
  }

  long line() {
    return linesBefore + parser.currentLocation().getLineNr();
  }

  /** Hands the parser's buffers on to the next one. */
  void release() throws IOException {
    parser.close();
  }

  private static JsonFactory factory() {
    JsonFactory ofRecords = ReusedParser.newFactory();
    return ofRecords
        .rebuild()
        .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
        .enable(JsonReadFeature.ALLOW_YAML_COMMENTS, JsonReadFeature.ALLOW_JAVA_COMMENTS)
        .streamReadConstraints(
            ofRecords
                .streamReadConstraints()
                .rebuild()
                .maxStringLength(16 * Limits.VALUE_BYTES)
                .build())
        .build();
  }
}
