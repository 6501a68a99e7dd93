package dev.hideseek.schemas;

import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;

/**
 * Writes and reads what the results topic holds. Unknown fields are ignored. Reading anything but a
 * result throws a {@link SerializationException}. Null stays null. A count of ways is left out;
 * {@link WayCountSerde} keeps it. Safe across threads.
 */
public final class ResultSerde implements Serde<Result> {
  private final OutcomeSerde outcomes = new OutcomeSerde();

  /** Creates the Serde, which needs no configuration. */
  public ResultSerde() {}

  @Override
  public Serializer<Result> serializer() {
    return outcomes.serializer()::serialize;
  }

  @Override
  public Deserializer<Result> deserializer() {
    return (topic, value) -> value == null ? null : read(value);
  }

  private Result read(byte[] value) {
    if (outcomes.read(value) instanceof Result result) {
      return result;
    }
    throw new SerializationException("found a rejection, not a result; use OutcomeSerde for both");
  }
}
