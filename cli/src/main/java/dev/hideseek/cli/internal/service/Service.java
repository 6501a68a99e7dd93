package dev.hideseek.cli.internal.service;

import dev.hideseek.cli.internal.process.Lifetime;
import dev.hideseek.consumer.Counts;
import dev.hideseek.consumer.Processor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A processor that runs as a service: with its HTTP endpoints, and a summary in the log. */
public final class Service {
  private static final Duration PULSE = Duration.ofSeconds(1);

  private final PeriodicSummary summary = new PeriodicSummary();
  private final CompletableFuture<Processor> processor = new CompletableFuture<>();

  /** The endpoints come up first, so that probes get an answer while Kafka is still awaited. */
  public Service(@Nullable InetSocketAddress http) throws IOException {
    if (http != null) {
      Metrics metrics = Lifetime.own(new Metrics(processor));
      Lifetime.own(new Endpoints(http, metrics::scrape, () -> processor.getNow(null)));
    }
  }

  /** Runs the processor until a signal or a failure. */
  public void serve(Processor.Builder settings) throws InterruptedException {
    runUntil(settings, PULSE, running -> false);
  }

  /** Runs the processor until the test holds, which it makes once a pulse; returns its work. */
  public Counts runUntil(Processor.Builder settings, Duration pulse, Predicate<Processor> done)
      throws InterruptedException {
    keepSnappyQuiet();
    Processor running = Lifetime.own(settings.start());
    processor.complete(running);
    while (!done.test(running) && !running.await(pulse)) {
      summary.logIfDue(running);
    }
    running.close();
    return running.counts();
  }

  /**
   * Snappy prints a stack trace if it cannot unpack its library. Told to use the system's, it only
   * throws, and the processor then names the cause.
   */
  private static void keepSnappyQuiet() {
    Path folder =
        Path.of(
            System.getProperty("org.xerial.snappy.tempdir", System.getProperty("java.io.tmpdir")));
    try {
      Files.delete(Files.createTempFile(Files.createDirectories(folder), "hideseek", null));
    } catch (IOException unusable) {
      System.getProperties().putIfAbsent("org.xerial.snappy.use.systemlib", "true");
    }
  }
}
