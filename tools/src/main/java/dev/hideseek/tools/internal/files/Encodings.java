package dev.hideseek.tools.internal.files;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.HexFormat;
import java.util.Map;

/** Tells a file's encoding from its first bytes, and refuses what is not text. */
final class Encodings {
  /** Stands for bytes that are not of the encoding. It is a noncharacter, which no text holds. */
  static final String UNDECODABLE = "\uffff";

  private static final String WAY_OUT = "; save the queries as CSV, JSON or plain text, in UTF-8";
  private static final Map<String, String> NOT_TEXT =
      Map.of(
          "504b0304", "this is a workbook or a ZIP archive" + WAY_OUT,
          "d0cf11e0", "this is an Excel workbook" + WAY_OUT,
          "25504446", "this is a PDF" + WAY_OUT,
          "7b5c7274", "this is rich text" + WAY_OUT,
          "1f8b", "this is compressed with gzip; unpack it, or pipe it in through zcat");

  private Encodings() {}

  static Reader open(InputStream bytes) throws IOException {
    BufferedInputStream in = new BufferedInputStream(bytes);
    in.mark(4);
    String start = HexFormat.of().formatHex(in.readNBytes(4));
    in.reset();
    return new InputStreamReader(
        in,
        charset(start)
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .replaceWith(UNDECODABLE));
  }

  static UnreadableFileException binary(long line) {
    return new UnreadableFileException(line, "this is not text" + WAY_OUT);
  }

  /** Without a byte order mark, the zero bytes around the first character give the width away. */
  private static Charset charset(String start) throws UnreadableFileException {
    for (Map.Entry<String, String> kind : NOT_TEXT.entrySet()) {
      if (start.startsWith(kind.getKey())) {
        throw new UnreadableFileException(1, kind.getValue());
      }
    }
    if (start.matches("fffe0000|..000000")) {
      return Charset.forName("UTF-32LE");
    } else if (start.matches("0000feff|000000..")) {
      return Charset.forName("UTF-32BE");
    } else if (start.matches("(fffe|..00).*")) {
      return UTF_16LE;
    }
    return start.matches("(feff|00).*") ? UTF_16BE : UTF_8;
  }
}
