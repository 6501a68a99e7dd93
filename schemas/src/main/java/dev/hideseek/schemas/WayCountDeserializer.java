package dev.hideseek.schemas;

import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** Reads as {@link WayCountSerde} does, for {@code value.deserializer}. */
public final class WayCountDeserializer implements Deserializer<WayCount> {
  private final Deserializer<WayCount> reader = new WayCountSerde().deserializer();

  /** Creates the deserializer, which needs no configuration. */
  public WayCountDeserializer() {}

  @Override
  public @Nullable WayCount deserialize(String topic, byte @Nullable [] value) {
    return reader.deserialize(topic, value);
  }
}
