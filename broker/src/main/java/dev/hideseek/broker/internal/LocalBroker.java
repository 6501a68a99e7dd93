package dev.hideseek.broker.internal;

import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A single-node Kafka on loopback that leaves nothing behind but a folder that it was given. */
public final class LocalBroker implements Closeable {
  private final DataFolder folder;
  private final KafkaNode node;
  private final int port;

  /**
   * Starts the broker.
   *
   * @param port 0 for any free one
   * @param dataDir null for a temporary folder
   * @throws IOException with a message for people, if the port or the folder is taken
   */
  public LocalBroker(int port, @Nullable Path dataDir) throws IOException {
    this.port = port == 0 ? KafkaNode.freePort() : requireFree(port);
    folder = new DataFolder(dataDir);
    try {
      node = new KafkaNode(KafkaNode.settings(folder.kafka(), this.port, KafkaNode.freePort()));
    } catch (IOException | RuntimeException e) {
      folder.close();
      throw new IOException("the local broker did not start: " + e.getMessage(), e);
    }
  }

  public String address() {
    return KafkaNode.LOOPBACK + ":" + port;
  }

  @Override
  public void close() throws IOException {
    try (folder) {
      node.close();
    }
  }

  /** Kafka would find out only halfway through its start, and take long to undo it. */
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
