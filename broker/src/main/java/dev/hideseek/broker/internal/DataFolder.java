package dev.hideseek.broker.internal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.text.DecimalFormatSymbols;
import java.util.Optional;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** A broker's folder, locked against a second broker, and deleted at the end if it is temporary. */
final class DataFolder implements Closeable {
  /** A write that failed may have left about the room of one large batch. */
  private static final long NEARLY_FULL_BYTES = 2 << 20;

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
    try {
      SegmentNames.adopt(kafka(), DecimalFormatSymbols.getInstance().getZeroDigit());
    } catch (IOException e) {
      lock.close();
      throw new IOException("cannot use the data folder " + root + ": " + e.getMessage(), e);
    }
  }

  /** Kafka refuses a folder with files that it does not know, so it gets one inside the user's. */
  Path kafka() {
    return root.resolve("kafka");
  }

  /** Says what is wrong with the folder, if anything is, and what to do. Kafka only logs it. */
  Optional<String> fault() {
    String cure =
        temporary
            ? "name another temporary folder with -Djava.io.tmpdir=FOLDER, for the command in JAVA_OPTS"
            : "use another data folder";
    if (isFull()) {
      return Optional.of("the disk that holds " + root + " is full; free some space, or " + cure);
    }
    if (!Files.isDirectory(kafka()) || !Files.isWritable(kafka())) {
      return Optional.of("its folder " + root + " is gone or cannot be written; " + cure);
    }
    return Optional.empty();
  }

  boolean isFull() {
    return Files.exists(root) && root.toFile().getUsableSpace() < NEARLY_FULL_BYTES;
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
