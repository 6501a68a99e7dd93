package dev.hideseek.schemas;

import dev.hideseek.schemas.internal.Decoded;
import dev.hideseek.schemas.internal.EventWriter;
import dev.hideseek.schemas.internal.QueryDecoder;
import java.nio.ByteBuffer;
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
  private final ThreadLocal<QueryDecoder> decoders = ThreadLocal.withInitial(QueryDecoder::new);

  /** Creates the Serde, which needs no configuration. */
  public QuerySerde() {}

  @Override
  public Serializer<Query> serializer() {
    return (topic, query) -> query == null ? null : EventWriter.toBytes(query);
  }

  @Override
  public Deserializer<Query> deserializer() {
    return (topic, value) -> value == null ? null : read(value);
  }

  private Query read(byte[] value) {
    Decoded decoded = decoders.get().decode(ByteBuffer.wrap(value));
    if (decoded instanceof Decoded.Invalid invalid) {
      throw new SerializationException(invalid.code().label() + ": " + invalid.message());
    }
    return ((Decoded.Valid) decoded).query();
  }
}
