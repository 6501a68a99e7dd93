package dev.hideseek.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;

final class Http {
  private Http() {}

  /** Returns the status, a line end and the body; or "closed". */
  static String get(int port, String path) {
    try {
      HttpURLConnection request =
          (HttpURLConnection)
              URI.create("http://127.0.0.1:" + port + path).toURL().openConnection(Proxy.NO_PROXY);
      int status = request.getResponseCode();
      try (InputStream body = status == 200 ? request.getInputStream() : request.getErrorStream()) {
        return status + "\n" + new String(body.readAllBytes(), UTF_8);
      }
    } catch (IOException e) {
      return "closed";
    }
  }
}
