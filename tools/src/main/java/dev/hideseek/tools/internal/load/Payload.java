package dev.hideseek.tools.internal.load;

import dev.hideseek.schemas.PathFormat;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Variant;
import dev.hideseek.schemas.internal.Decoded;
import dev.hideseek.tools.internal.files.Entries;
import dev.hideseek.tools.internal.files.Entry;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.function.BiConsumer;

/**
 * The queries of a file, in turn and over and over. They are copied to temporary files that are
 * mapped into memory, so that a large file needs no heap and a pipe is read once. Safe across
 * threads.
 */
public final class Payload {
  /** A row has n, k, the variant, the path format, and its id's start and length among the ids. */
  private static final int ROW_BYTES = 16;

  private static final short NO_ID = -1;
  private static final long MOST_BYTES = 2_000_000_000;
  private static final Variant[] VARIANTS = Variant.values();
  private static final PathFormat[] FORMATS = PathFormat.values();

  private final ByteBuffer rows;
  private final ByteBuffer ids;

  private Payload(ByteBuffer rows, ByteBuffer ids) {
    this.rows = rows;
    this.ids = ids;
  }

  /** Reads all entries. One that is no valid query goes to {@code skipped}, with its line. */
  public static Payload read(Entries entries, BiConsumer<Long, String> skipped) throws IOException {
    try (Spool rows = new Spool();
        Spool ids = new Spool()) {
      for (Entry entry; (entry = entries.next()) != null; ) {
        if (entry.decoded() instanceof Decoded.Valid valid) {
          write(valid.query(), rows.out, ids.out);
        } else if (entry.decoded() instanceof Decoded.Invalid invalid) {
          skipped.accept(entry.line(), invalid.message());
        }
        if (Math.max(rows.out.size(), ids.out.size()) > MOST_BYTES) {
          throw new IOException("a payload may hold 125 million queries and 2 GB of ids");
        }
      }
      return new Payload(rows.map(), ids.map());
    }
  }

  public int size() {
    return rows.capacity() / ROW_BYTES;
  }

  Query query(long number) {
    int row = (int) (number % size()) * ROW_BYTES;
    String id = null;
    if (rows.getShort(row + 14) != NO_ID) {
      id = ids.slice(rows.getInt(row + 10), rows.getShort(row + 14)).asCharBuffer().toString();
    }
    return new Query(
        id,
        rows.getInt(row),
        rows.getInt(row + 4),
        VARIANTS[rows.get(row + 8)],
        FORMATS[rows.get(row + 9)]);
  }

  @SuppressWarnings("EnumOrdinal") // Only this process reads the rows.
  private static void write(Query query, DataOutputStream rows, DataOutputStream ids)
      throws IOException {
    String id = query.id();
    rows.writeInt(query.n());
    rows.writeInt(query.k());
    rows.writeByte(query.variant().ordinal());
    rows.writeByte(query.pathFormat().ordinal());
    rows.writeInt(ids.size());
    rows.writeShort(id == null ? NO_ID : id.length() * Character.BYTES);
    if (id != null) {
      ids.writeChars(id);
    }
  }

  /** A temporary file whose mapping outlives it. */
  private static final class Spool implements Closeable {
    private final FileChannel file;
    private final DataOutputStream out;

    Spool() throws IOException {
      file =
          FileChannel.open(
              Files.createTempFile("hideseek-payload", null),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
      out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    }

    ByteBuffer map() throws IOException {
      out.flush();
      return file.map(FileChannel.MapMode.READ_ONLY, 0, file.size());
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
