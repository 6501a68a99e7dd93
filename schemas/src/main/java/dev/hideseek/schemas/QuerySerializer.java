package dev.hideseek.schemas;

import dev.hideseek.schemas.internal.EventWriter;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** Writes queries as JSON, for {@code value.serializer}. Null stays null. */
public final class QuerySerializer implements Serializer<Query> {
  /** Creates the serializer, which needs no configuration. */
  public QuerySerializer() {}

  @Override
  public byte @Nullable [] serialize(String topic, @Nullable Query query) {
    return query == null ? null : EventWriter.toBytes(query);
  }
}
