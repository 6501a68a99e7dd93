package dev.hideseek.schemas;

import dev.hideseek.schemas.internal.EventWriter;
import dev.hideseek.schemas.internal.JsonErrors;
import dev.hideseek.schemas.internal.OutcomeReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;

/**
 * Writes and reads what a reply topic holds: results and rejections. Unknown fields are ignored.
 * Reading anything else throws a {@link SerializationException}. Null stays null. Safe across
 * threads.
 */
public final class OutcomeSerde implements Serde<Outcome> {
  private final ThreadLocal<OutcomeReader> readers = ThreadLocal.withInitial(OutcomeReader::new);

  /** Creates the Serde, which needs no configuration. */
  public OutcomeSerde() {}

  @Override
  public Serializer<Outcome> serializer() {
    return (topic, outcome) -> outcome == null ? null : EventWriter.toBytes(outcome);
  }

  @Override
  public Deserializer<Outcome> deserializer() {
    return (topic, value) -> value == null ? null : read(value);
  }

  Outcome read(byte[] value) {
    try {
      return readers.get().read(ByteBuffer.wrap(value));
    } catch (IOException e) {
      throw new SerializationException("not a hideseek outcome: " + JsonErrors.reason(e), e);
    }
  }
}
