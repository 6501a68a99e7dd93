package dev.hideseek.loop.internal.input;

import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.loop.LoopException;
import dev.hideseek.loop.internal.batch.RecordSizes;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Limits the heap that one poll can take. It is installed as the consumer's deserializer, because
 * that is the only code of ours that runs inside a poll.
 *
 * <p>The consumer decompresses all records of a poll at once, and a few compressed bytes can become
 * megabytes of headers. When a deserializer throws, the consumer returns the records that it has so
 * far, and starts the next poll with the same record. A record with neither a key nor a value is
 * not counted, because no deserializer sees it.
 *
 * <p>Kafka also tells a deserializer about metadata updates, which {@link InputTopic} needs.
 */
public final class PollSizeLimiter implements Deserializer<byte[]>, ClusterResourceListener {
  private final long heapLimit;
  private final AtomicBoolean metadataUpdated = new AtomicBoolean();
  private long heapBytes;
  private @Nullable Headers lastHeaders;

  public PollSizeLimiter(long heapLimit) {
    this.heapLimit = heapLimit;
  }

  void startPoll() {
    heapBytes = 0;
  }

  /** Tells whether the consumer has received metadata since the last call. */
  public boolean takeMetadataUpdate() {
    return metadataUpdated.getAndSet(false);
  }

  @Override
  public void onUpdate(ClusterResource cluster) {
    metadataUpdated.set(true);
  }

  /**
   * A record's key and value come with the same headers object, so a new one means a new record.
   */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public byte[] deserialize(String topic, Headers headers, ByteBuffer keyOrValue) {
    if (headers != lastHeaders) {
      if (heapBytes > heapLimit) {
        throw new SerializationException("the poll is full; this record waits for the next");
      }
      lastHeaders = headers;
      heapBytes += RecordSizes.heapOverheadBytes(headers);
    }
    heapBytes += keyOrValue.remaining();
    return Utils.toArray(keyOrValue);
  }

  @Override
  public byte[] deserialize(String topic, byte[] keyOrValue) {
    return keyOrValue;
  }

  /** Stops the loop if a poll ran out of memory in spite of the limit, and names the offsets. */
  static void throwIfOutOfMemory(Throwable error, Consumer<?, ?> consumer) {
    if (!Causes.include(error, OutOfMemoryError.class)) {
      return;
    }
    StringJoiner positions = new StringJoiner(", ");
    for (TopicPartition partition : consumer.assignment()) {
      try {
        positions.add(partition + " from offset " + consumer.position(partition, Duration.ZERO));
      } catch (KafkaException e) {
        positions.add(partition.toString());
      }
    }
    throw new LoopException(
        "the records at "
            + positions
            + " do not fit the heap when they are decompressed; give the JVM more heap, or lower"
            + " max.poll.records",
        error);
  }
}
