package dev.hideseek.schemas;

import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** Reads as {@link OutcomeSerde} does, for {@code value.deserializer}. */
public final class OutcomeDeserializer implements Deserializer<Outcome> {
  private final Deserializer<Outcome> reader = new OutcomeSerde().deserializer();

  /** Creates the deserializer, which needs no configuration. */
  public OutcomeDeserializer() {}

  @Override
  public @Nullable Outcome deserialize(String topic, byte @Nullable [] value) {
    return reader.deserialize(topic, value);
  }
}
