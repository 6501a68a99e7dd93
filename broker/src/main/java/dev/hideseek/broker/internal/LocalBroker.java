package dev.hideseek.broker.internal;

import dev.hideseek.cluster.internal.Causes;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs a single-node Kafka cluster on loopback. It leaves no files behind, unless it is given a
 * data folder.
 */
public final class LocalBroker implements Closeable {
  private static final long DEAD_SHUTDOWN_SECONDS = 3;

  private final CompletableFuture<BrokerDiedException> death = new CompletableFuture<>();
  private final DataFolder folder;
  private final KafkaNode node;
  private final int port;

  /**
   * Starts the broker.
   *
   * @param port 0 for any free one
   * @param dataDir null for a temporary folder
   * @throws IOException if the port or the folder is in use
   */
  public LocalBroker(int port, @Nullable Path dataDir) throws IOException {
    this.port = port == 0 ? KafkaNode.freePort() : requireFree(port);
    folder = new DataFolder(dataDir);
    try {
      Properties settings = KafkaNode.settings(folder.kafka(), this.port, KafkaNode.freePort());
      // Kafka's default would delete a group's offsets when the broker has been unused for a week.
      settings.put("offsets.retention.minutes", Integer.toString(Integer.MAX_VALUE));
      node = unlessItDies(() -> new KafkaNode(settings));
    } catch (IOException | RuntimeException e) {
      try (folder) {
        if (folder.isFull()) {
          die();
        }
        throw death.isDone()
            ? death.join()
            : new IOException("the local broker did not start: " + e.getMessage(), e);
      }
    }
  }

  /** Completes, on one of the broker's threads, if the broker dies. */
  public CompletableFuture<BrokerDiedException> death() {
    return death;
  }

  /** Runs a task that needs the broker, and gives up on it as soon as the broker dies. */
  public <T> T unlessItDies(Callable<T> task) throws IOException {
    CompletableFuture<T> done = KafkaExitInterceptor.run(task, this::die);
    CompletableFuture.anyOf(done, death).exceptionally(failed -> failed).join();
    if (death.isDone()) {
      throw death.join();
    }
    try {
      return done.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      throw new IOException(Causes.rootMessage(e), e.getCause());
    }
  }

  public String address() {
    return KafkaNode.LOOPBACK + ":" + port;
  }

  @Override
  public void close() throws IOException {
    try (folder) {
      CompletableFuture<?> closed =
          KafkaExitInterceptor.run(Executors.callable(node::close), this::die);
      // A dead broker's shutdown may wait for a thread that is gone.
      CompletableFuture<?> givenUp =
          death.thenRunAsync(
              () -> {}, CompletableFuture.delayedExecutor(DEAD_SHUTDOWN_SECONDS, TimeUnit.SECONDS));
      CompletableFuture.anyOf(closed, givenUp).exceptionally(failed -> failed).join();
    }
  }

  private void die() {
    death.complete(
        new BrokerDiedException(
            folder
                .problem()
                .orElse(
                    "Kafka had a fatal error. Its own log shows the cause, with --log-level debug")));
  }

  /**
   * Kafka would notice a port in use only late in its startup, and would then take long to shut
   * down.
   */
  private static int requireFree(int port) throws IOException {
    try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    } catch (BindException e) {
      throw new IOException(
          "cannot listen on port " + port + " (" + e.getMessage() + "); choose another with --port",
          e);
    }
  }
}
