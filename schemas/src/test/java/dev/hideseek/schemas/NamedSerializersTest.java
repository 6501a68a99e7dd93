package dev.hideseek.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;

class NamedSerializersTest {
  @Test
  void whatOneNamedClassWritesTheOtherReads() throws Exception {
    Query query = Query.of(5, 17).withId("q");
    Outcome rejection = new Rejection("q", "empty", "no value", null);
    byte[] json = "{\"n\":1,\"k\":2,\"variant\":\"standard\",\"time\":1}".getBytes(UTF_8);
    Result result = new ResultSerde().deserializer().deserialize("t", json);
    assertThat(through("QuerySerializer", "QueryDeserializer", query)).isEqualTo(query);
    assertThat(through("OutcomeSerializer", "ResultDeserializer", result)).isEqualTo(result);
    assertThat(through("OutcomeSerializer", "OutcomeDeserializer", rejection)).isEqualTo(rejection);
    assertThat(through("QuerySerializer", "QueryDeserializer", null)).isNull();
  }

  @Test
  void aQueryTakesItsCloudEventsId() {
    Headers headers = new RecordHeaders().add("ce_id", "e1".getBytes(UTF_8));
    byte[] value = "{\"n\":5,\"k\":17}".getBytes(UTF_8);
    assertThat(new QuerySerde().deserializer().deserialize("t", headers, ByteBuffer.wrap(value)))
        .isEqualTo(Query.of(5, 17).withId("e1"));
  }

  /** Makes the classes from their names, as Kafka's clients do. */
  @SuppressWarnings("unchecked")
  private static Object through(String serializer, String deserializer, Object event)
      throws ClassNotFoundException {
    byte[] bytes =
        Utils.newInstance("dev.hideseek.schemas." + serializer, Serializer.class)
            .serialize("t", event);
    return Utils.newInstance("dev.hideseek.schemas." + deserializer, Deserializer.class)
        .deserialize("t", bytes);
  }
}
