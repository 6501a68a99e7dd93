package dev.hideseek.schemas;

import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** Reads as {@link ResultSerde} does, for {@code value.deserializer}. */
public final class ResultDeserializer implements Deserializer<Result> {
  private final Deserializer<Result> reader = new ResultSerde().deserializer();

  /** Creates the deserializer, which needs no configuration. */
  public ResultDeserializer() {}

  @Override
  public @Nullable Result deserialize(String topic, byte @Nullable [] value) {
    return reader.deserialize(topic, value);
  }
}
