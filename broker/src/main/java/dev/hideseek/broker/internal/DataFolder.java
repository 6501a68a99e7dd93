package dev.hideseek.broker.internal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** A broker's folder, locked against a second broker, and deleted at the end if it is temporary. */
final class DataFolder implements Closeable {
  private final Path root;
  private final boolean temporary;
  private final FileChannel lock;

  DataFolder(@Nullable Path kept) throws IOException {
    temporary = kept == null;
    root = kept == null ? Files.createTempDirectory("hideseek-") : kept;
    if (root.toAbsolutePath().toString().contains(",")) {
      throw new IOException("Kafka cannot use " + root.toAbsolutePath() + ", as it holds a comma");
    }
    try {
      Files.createDirectories(root);
      lock =
          FileChannel.open(
              root.resolve("hideseek.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    } catch (FileSystemException e) {
      throw new IOException(
          "cannot use the data folder " + root + ": it is not a folder, or cannot be written", e);
    }
    if (!tryLock()) {
      lock.close();
      throw new IOException("the data folder " + root + " is in use by another broker");
    }
  }

  /** Kafka stops at any stranger in its folder, so it gets one of its own inside the user's. */
  Path kafka() {
    return root.resolve("kafka");
  }

  @Override
  public void close() throws IOException {
    lock.close();
    if (temporary) {
      Utils.delete(root.toFile());
    }
  }

  private boolean tryLock() throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }
}
