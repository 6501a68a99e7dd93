package dev.hideseek.schemas;

import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;

/**
 * Writes queries as JSON, and reads them in every form that the processor accepts. Reading anything
 * else throws a {@link SerializationException} that gives the error code. Null stays null. Safe
 * across threads.
 */
public final class QuerySerde implements Serde<Query> {
  /** Creates the Serde, which needs no configuration. */
  public QuerySerde() {}

  @Override
  public Serializer<Query> serializer() {
    return new QuerySerializer();
  }

  @Override
  public Deserializer<Query> deserializer() {
    return new QueryDeserializer();
  }
}
