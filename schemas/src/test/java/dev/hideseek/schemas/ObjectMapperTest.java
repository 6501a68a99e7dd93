package dev.hideseek.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ObjectMapperTest {
  private final ObjectMapper mapper = new ObjectMapper();

  @Test
  void itReadsTheDocumentedQueryByTheProcessorsRules() throws IOException {
    assertThat(read("{'n':5,'k':17}", Query.class)).isEqualTo(Query.of(5, 17));
    assertThat(
            read(
                "{'id':7,'n':5.0,'k':'17','variant':'free-teleport','pathFormat':'none','x':[{}]}",
                Query.class))
        .isEqualTo(new Query("7", 5, 17, Variant.FREE_TELEPORT, PathFormat.NONE));
    assertThatThrownBy(() -> read("{'n':5}", Query.class)).hasMessageContaining("k is missing");
  }

  @Test
  void itReadsResultsOfEveryVariant() throws IOException {
    assertThat(
            read(
                "{'n':5,'k':17,'variant':'v','time':4,'ways':2,'caught':true,'source':{'topic':'t','partition':0,'offset':1,'timestamp':2,'later':3}}",
                Result.class))
        .isEqualTo(new Result(null, 5, 17, "v", 4, null, null, new Source("t", 0, 1, 2)));
  }

  @Test
  void itWritesWhatItAlwaysDidAndReadsThatBack() throws IOException {
    String query = "{'id':null,'n':5,'k':17,'variant':'MOVING_TARGET','pathFormat':'WAYPOINTS'}";
    String result =
        "{'id':'q','n':5,'k':6,'variant':'standard','time':1,'path':[5,6],'waypoints':null,'source':null}";
    assertThat(mapper.writeValueAsString(read(query, Query.class)))
        .isEqualTo(query.replace('\'', '"'));
    assertThat(mapper.writeValueAsString(read(result, Result.class)))
        .isEqualTo(result.replace('\'', '"'));
  }

  private <T> T read(String json, Class<T> type) throws IOException {
    return mapper.readValue(json.replace('\'', '"'), type);
  }
}
