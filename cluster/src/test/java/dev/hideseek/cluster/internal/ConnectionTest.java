package dev.hideseek.cluster.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  @ParameterizedTest
  @CsvSource({
    "isolation.level,read_uncommitted",
    "enable.auto.commit,true",
    "acks,1",
    "enable.idempotence,false",
    "auto.offset.reset,latest",
    "retries,0",
    "transactional.id,mine",
    "partitioner.class,a.B",
    "partitioner.ignore.keys,true"
  })
  void aPropertyThatVoidsAGuaranteeIsRefusedByName(String name, String value) {
    assertThatThrownBy(() -> new Connection(Map.of(name, value), TIMEOUT))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(name + " is refused");
  }

  @Test
  void aNullPropertyIsNamed() {
    assertThatThrownBy(
            () -> new Connection(Collections.singletonMap("ssl.key.password", null), TIMEOUT))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("ssl.key.password is null");
  }

  @Test
  void usersBeatOurDefaultsAndMayRestateWhatIsFixed() {
    Connection connection =
        new Connection(Map.of("acks", "-1", "linger.ms", "7", "client.id", "theirs"), TIMEOUT);
    assertThat(
            connection
                .clients()
                .producerConfig(Map.of("linger.ms", 1), Map.of("client.id", "ours")))
        .containsEntry("acks", "all")
        .containsEntry("linger.ms", "7")
        .containsEntry("client.id", "ours");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.B required username=u password=hunter2 hunter3;",
        "a.B hunter2;",
        "hunter2",
        "a.B required password=\"hunter2\""
      })
  void aBrokenLoginIsReportedWithoutItsSecret(String login) {
    Connection connection =
        new Connection(
            Map.of(
                "bootstrap.servers",
                "127.0.0.1:1",
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                login),
            TIMEOUT);
    assertThatThrownBy(connection.clients()::reader)
        .isInstanceOf(ConfigException.class)
        .hasNoCause()
        .hasMessageNotContaining("hunter");
  }
}
