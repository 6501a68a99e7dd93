package dev.hideseek.schemas;

import dev.hideseek.schemas.internal.EventWriter;
import dev.hideseek.schemas.internal.JsonErrors;
import dev.hideseek.schemas.internal.OutcomeReader;
import dev.hideseek.schemas.internal.ResultEvent;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;

/**
 * Writes and reads results of {@link Variant#COUNT_WAYS} with their count, which {@link
 * ResultSerde} leaves out. Unknown fields are ignored. Reading anything else, a result of another
 * variant included, throws a {@link SerializationException}. Null stays null. Safe across threads.
 */
public final class WayCountSerde implements Serde<WayCount> {
  private final ThreadLocal<OutcomeReader> readers = ThreadLocal.withInitial(OutcomeReader::new);

  /** Creates the Serde, which needs no configuration. */
  public WayCountSerde() {}

  @Override
  public Serializer<WayCount> serializer() {
    return (topic, count) ->
        count == null ? null : EventWriter.toBytes(ResultEvent.of(count.result(), count.ways()));
  }

  @Override
  public Deserializer<WayCount> deserializer() {
    return (topic, value) -> value == null ? null : read(value);
  }

  private WayCount read(byte[] value) {
    try {
      return readers.get().readWayCount(ByteBuffer.wrap(value));
    } catch (IOException e) {
      throw new SerializationException("not a count of ways: " + JsonErrors.reason(e), e);
    }
  }
}
