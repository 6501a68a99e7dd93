package dev.hideseek.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;

class ConnectSchemaTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  @Test
  void connectReadsEveryFieldOfAResultWithTheShippedSchema() throws IOException {
    JsonNode connectSchema = resource("result.connect.json");
    JsonNode jsonSchema = resource("result.schema.json");
    assertThat(connectSchema.get("fields"))
        .map(field -> field.get("field").asText())
        .containsExactlyInAnyOrderElementsOf(jsonSchema.get("properties")::fieldNames);
    try (JsonConverter converter = new JsonConverter()) {
      converter.configure(Map.of("schema.content", connectSchema.toString()), false);
      assertThat(jsonSchema.get("examples")).isNotEmpty();
      for (JsonNode example : jsonSchema.get("examples")) {
        SchemaAndValue typed = converter.toConnectData("t", JSON.writeValueAsBytes(example));
        JsonNode again =
            JSON.readTree(converter.fromConnectData("t", typed.schema(), typed.value()));
        assertThat(again.get("payload").properties()).containsAll(example.properties());
      }
    }
  }

  private static JsonNode resource(String name) throws IOException {
    try (InputStream in = Result.class.getResourceAsStream(name)) {
      return JSON.readTree(in);
    }
  }
}
