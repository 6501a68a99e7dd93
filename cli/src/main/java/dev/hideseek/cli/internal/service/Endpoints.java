package dev.hideseek.cli.internal.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code /metrics}, {@code /healthz} and {@code /readyz} on the JDK's HTTP server. */
final class Endpoints implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Endpoints.class);

  private final Supplier<String> metrics;
  private final BooleanSupplier alive;
  private final BooleanSupplier ready;
  private final HttpServer server;
  private final ExecutorService handlers = Executors.newFixedThreadPool(4);

  Endpoints(
      InetSocketAddress address,
      Supplier<String> metrics,
      BooleanSupplier alive,
      BooleanSupplier ready)
      throws IOException {
    this.metrics = metrics;
    this.alive = alive;
    this.ready = ready;
    // Without a limit, clients that send half a request would hold the handlers for good.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "5");
    try {
      server = HttpServer.create(address, 0);
    } catch (IOException e) {
      throw new IOException(
          "cannot listen on "
              + address.getHostString()
              + ":"
              + address.getPort()
              + " ("
              + e.getMessage()
              + "); choose another --http-port or --http-address",
          e);
    }
    server.createContext("/", this::handle);
    server.setExecutor(handlers);
    server.start();
    LOG.info(
        "Serving /metrics, /healthz and /readyz on {}:{}",
        address.getHostString(),
        server.getAddress().getPort());
  }

  @Override
  public void close() {
    server.stop(0);
    handlers.shutdownNow();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      switch (exchange.getRequestURI().getPath()) {
        case "/metrics" -> respond(exchange, 200, metrics.get());
        case "/healthz" -> respond(exchange, alive.getAsBoolean(), "the threads have stopped\n");
        case "/readyz" -> respond(exchange, ready.getAsBoolean(), "Kafka does not answer\n");
        default -> respond(exchange, 404, "try /metrics, /healthz or /readyz\n");
      }
    }
  }

  private static void respond(HttpExchange exchange, boolean well, String complaint)
      throws IOException {
    respond(exchange, well ? 200 : 503, well ? "ok\n" : complaint);
  }

  private static void respond(HttpExchange exchange, int status, String text) throws IOException {
    byte[] body = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : text.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
    exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
    exchange.getResponseBody().write(body);
  }
}
