package dev.hideseek.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hideseek.broker.internal.KafkaNode;
import dev.hideseek.testkit.ChildProcess;
import dev.hideseek.testkit.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** Released metrics are still served, and released dead letters are still read whole. */
class ReleasedIT extends CommandFixture {
  private static final ObjectMapper JSON = new ObjectMapper();

  @Test
  void everyMetricKeepsItsNameTypeAndLabels() throws Exception {
    int port = KafkaNode.freePort();
    ChildProcess serve =
        own(new Hideseek("serve", "--http-port", port, pipeline.groupFlags()).start());
    serve.awaitErr("INFO");
    pipeline.send(GOOD);
    pipeline.awaitDrained();
    Wait.until("the metrics", () -> Http.get(port, "/metrics").contains("# TYPE"));
    String served = Http.get(port, "/metrics");
    assertThat(Released.lines("metrics.txt").stream().filter(line -> !served.contains(line)))
        .as("released, and now changed or gone")
        .isEmpty();
  }

  @Test
  void deadLettersAreListedAsBefore() throws Exception {
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    List<JsonNode> before = new ArrayList<>();
    for (String line : Released.lines("dead-letters.jsonl")) {
      JsonNode letter = JSON.readTree(line);
      ProducerRecord<byte[], byte[]> record =
          new ProducerRecord<>(
              topics.deadLetters(),
              0,
              letter.get("key").asText().getBytes(UTF_8),
              letter.get("valueBase64").binaryValue());
      for (Map.Entry<String, JsonNode> header : letter.get("headers").properties()) {
        record.headers().add(header.getKey(), header.getValue().asText().getBytes(UTF_8));
      }
      records.add(record);
      before.add(letter.get("listed"));
    }
    pipeline.send(records);
    List<String> listed =
        Hideseek.run("dead-letters", "list", "--output", "json", pipeline.topicFlags())
            .expect(0)
            .out()
            .lines()
            .toList();
    assertThat(listed).hasSameSizeAs(before);
    for (int i = 0; i < listed.size(); i++) {
      assertHoldsAll(JSON.readTree(listed.get(i)), before.get(i));
    }
  }

  /** Later releases may add fields, at any depth. */
  private static void assertHoldsAll(JsonNode now, JsonNode before) {
    if (before.isObject()) {
      before
          .properties()
          .forEach(field -> assertHoldsAll(now.path(field.getKey()), field.getValue()));
    } else {
      assertThat(now).isEqualTo(before);
    }
  }
}
